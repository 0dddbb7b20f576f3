/* Who pays for privacy, in words. A difference is named only where luck cannot explain it. */
#include "base/i18n.h"
#include "base/number.h"
#include "study/test-predictions.h"
#include "who-pays/who-pays.h"

static VeilRate get_rate(const VeilWhoPays *answer, guint point, guint group)
{
    return veil_who_pays_at(answer, point, group)->of[answer->question.rate];
}

static char *name_group(const VeilWhoPays *answer, guint group)
{
    const char *column = veil_who_pays_get_column(answer);
    if (column == NULL)
        return veil_cohort_name_class(answer->study->cohort, group);
    /* Translators: a column, and one of its values or bands. */
    return g_strdup_printf(_("%s “%s”"), column, answer->group_names[group]);
}

static void append_overall(const VeilWhoPays *answer, GString *text)
{
    const VeilRates *rates = &answer->everyone[answer->focus];
    const VeilStudyPoint *point = &answer->study->points[answer->first_point + answer->focus];
    g_autofree char *title = veil_study_point_title(point);
    g_autofree char *positive =
        veil_cohort_name_class(answer->study->cohort, answer->question.decision.positive);
    const VeilNumberText found = veil_rate_show(rates->of[VEIL_RATE_SENSITIVITY].value);
    if (rates->of[VEIL_RATE_SENSITIVITY].patients == 0)
        g_string_append_printf(text, _("No test patient has %s."), positive);
    else if (veil_rates_hide_misses(rates))
        /* Translators: such as "mlp at ε = 1", "87%", "6%" and "death = yes". */
        g_string_append_printf(
            text,
            _("%s is right for %s of patients, but that hides low sensitivity: "
              "it finds only %s of those with %s. A lower threshold finds more."),
            title, veil_rate_show(rates->of[VEIL_RATE_ACCURACY].value).text, found.text, positive);
    else
        g_string_append_printf(
            text, _("%s finds %s of patients with %s and clears %s of the rest."), title,
            found.text, positive, veil_rate_show(rates->of[VEIL_RATE_SPECIFICITY].value).text);
}

/* The widest of the clear gaps between two subgroups. */
static void append_gap(const VeilWhoPays *answer, GString *text)
{
    const guint count = answer->group_count;
    guint high = 0;
    guint low = 0;
    double widest = 0;
    for (guint i = 0; i < count * count; i++) {
        const VeilRate a = get_rate(answer, answer->focus, i / count);
        const VeilRate b = get_rate(answer, answer->focus, i % count);
        if (a.value - b.value > widest && veil_rate_exceeds(a, b, count * (count - 1) / 2)) {
            widest = a.value - b.value;
            high = i / count;
            low = i % count;
        }
    }
    const char *measure = veil_rate_title(answer->question.rate);
    g_autofree char *low_name = name_group(answer, low);
    g_string_append_c(text, ' ');
    if (widest > 0)
        /* Translators: a measure such as "Sensitivity", and two subgroups with their shares. */
        g_string_append_printf(text, _("%s is lower for %s (%s) than for “%s” (%s)."), measure,
                               low_name,
                               veil_rate_show(get_rate(answer, answer->focus, low).value).text,
                               answer->group_names[high],
                               veil_rate_show(get_rate(answer, answer->focus, high).value).text);
    else
        /* Translators: a measure such as "Sensitivity", and a column. */
        g_string_append_printf(text, _("%s by %s is too close to call."), measure,
                               veil_who_pays_get_column(answer));
}

/* At one threshold, a model that flags more people finds more, however little it knows. Returns
 * whether the point without privacy, which is `open`, clearly finds more. */
static gboolean append_fair_rival(const VeilWhoPays *answer, guint open, GString *text)
{
    const double found =
        veil_study_match_false_alarms(answer->study, answer->first_point + answer->focus,
                                      answer->first_point + open, answer->question.decision);
    if (isnan(found))
        return FALSE;
    g_string_append_c(text, ' ');
    g_string_append_printf(text,
                           _("With as many false alarms, the model without privacy finds %s."),
                           veil_rate_show(found).text);
    return found > answer->everyone[answer->focus].of[VEIL_RATE_SENSITIVITY].high;
}

/* The largest of the clear falls from `open`, at the same decision. Returns whether there is one.
 */
static gboolean append_cost(const VeilWhoPays *answer, guint open, GString *text)
{
    guint payers = 0;
    guint payer = 0;
    double furthest = 0;
    for (guint group = 0; group < answer->group_count; group++) {
        const VeilRate before = get_rate(answer, open, group);
        const VeilRate after = get_rate(answer, answer->focus, group);
        if (!veil_rate_exceeds(before, after, answer->group_count))
            continue;
        payers++;
        if (before.value - after.value > furthest) {
            furthest = before.value - after.value;
            payer = group;
        }
    }
    if (payers == 0)
        return FALSE;
    g_string_append_c(text, ' ');
    g_autofree char *name = name_group(answer, payer);
    /* Translators: a measure such as "Sensitivity", two shares and a group of patients. */
    g_string_append_printf(text, _("%s at this threshold falls with privacy from %s to %s for %s"),
                           veil_rate_title(answer->question.rate),
                           veil_rate_show(get_rate(answer, open, payer).value).text,
                           veil_rate_show(get_rate(answer, answer->focus, payer).value).text, name);
    if (payers > 1)
        g_string_append_printf(text,
                               ngettext(", and clearly for %u other group too",
                                        ", and clearly for %u other groups too", payers - 1),
                               payers - 1);
    g_string_append_c(text, '.');
    return TRUE;
}

/* The series' finished point without privacy, unless that is the focus; or VEIL_UNSET. */
static guint find_open(const VeilWhoPays *answer)
{
    const VeilStudyPoint *points = &answer->study->points[answer->first_point];
    for (guint i = 0; i < answer->point_count; i++)
        if (isinf(points[i].epsilon) && points[i].kept_repeats != 0 && i != answer->focus)
            return i;
    return VEIL_UNSET;
}

char *veil_who_pays_summarise(const VeilWhoPays *answer)
{
    if (answer->study->test_predictions == NULL)
        return g_strdup(_("This study kept no predictions. Run it again to see who pays."));
    if (answer->focus == VEIL_UNSET)
        return g_strdup(_("No run of this method has finished yet."));
    GString *text = g_string_new(NULL);
    const VeilStudyPoint *points = &answer->study->points[answer->first_point];
    const guint open = find_open(answer);
    append_overall(answer, text);
    const gboolean is_worse = open != VEIL_UNSET && append_fair_rival(answer, open, text);
    if (veil_study_point_is_void(&points[answer->focus]))
        g_string_append_printf(text, " %s", _("On this graph that ε protects nothing."));
    if (answer->subgroups.count > 1)
        append_gap(answer, text);
    if (open != VEIL_UNSET && !append_cost(answer, open, text) && !is_worse)
        g_string_append_printf(text, " %s", _("Who pays for this privacy is too close to call."));
    if (__builtin_popcountll(points[answer->focus].kept_repeats) == 1)
        g_string_append_printf(text, " %s", _("One repeat cannot show the luck of the training."));
    return g_string_free(text, FALSE);
}

char *veil_who_pays_explain(const VeilWhoPays *answer)
{
    const VeilStudy *study = answer->study;
    const VeilDecision decision = answer->question.decision;
    g_autofree char *positive = veil_cohort_name_class(study->cohort, decision.positive);
    GString *text = g_string_new(NULL);
    if (isnan(decision.threshold))
        g_string_append(text, _("The likeliest class is named."));
    else
        g_string_append_printf(text, _("Patients are flagged for %s from a probability of %s."),
                               positive, veil_number_spell(decision.threshold).text);
    g_string_append_printf(text, " %s",
                           /* xgettext:no-c-format */
                           _("Test patients are pooled over the repeats, with 95% intervals."));
    const VeilTestPredictions *test_predictions = study->test_predictions;
    if (test_predictions != NULL && test_predictions->repeats < study->settings.repeats)
        g_string_append_printf(text,
                               ngettext(" Only the first %u repeat was kept.",
                                        " Only the first %u repeats were kept.",
                                        test_predictions->repeats),
                               test_predictions->repeats);
    if (test_predictions != NULL &&
        study->test_count > veil_test_predictions_get_room(study) / test_predictions->repeats)
        g_string_append_printf(text, _(" A sample of %s test patients was kept from each repeat."),
                               veil_number_show_count(test_predictions->starts[1]).text);
    return g_string_free(text, FALSE);
}
