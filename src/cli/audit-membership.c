#include "audit/membership-figures.h"
#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cli/cohort-options.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/project-option.h"

#include <math.h>

#define CURVES_START "method,series,epsilon,delta,game,"
#define EXPOSURE_START "patient,outcome,exposure,method,epsilon,notice\\n|" VEIL_PICTURE_START

enum {
    LISTED_PATIENTS = 5
};

typedef struct {
    VeilMembershipSettings audit;
    VeilCohortOptions cohort;
    VeilFigureOptions figure;
    guint preset;
    gboolean is_linear;
    char *exposure;
    char *save;
} Options;

static const VeilSetting own_settings[] = {
    {.name = "preset",
     .type = VEIL_SETTING_CHOICE,
     .offset = offsetof(Options, preset),
     .choice = veil_membership_preset_name_at,
     .placeholder = "NAME",
     .help = N_("A ready-made audit, which other options can adjust")},
    {.name = "linear",
     .type = VEIL_SETTING_FLAG,
     .offset = offsetof(Options, is_linear),
     .help = N_("Plot the curves on linear axes in place of log ones")},
    {.name = "exposure",
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(Options, exposure),
     .placeholder = "FILE",
     .help = N_("Save each patient’s exposure, which is not private: listed (.csv) or on the "
                "graph (.png, .svg, .pdf)")},
    VEIL_SAVE_OPTION(Options),
    {0},
};

static void add_rate(VeilTextTable *table, const VeilRocRate *rate)
{
    g_autofree char *cell = g_strdup_printf(
        "%s (%s–%s)%s", veil_number_show_percent(rate->tpr, 1).text,
        veil_number_show_fixed(100 * rate->interval.low, 1).text,
        veil_number_show_fixed(100 * rate->interval.high, 1).text, rate->is_too_few ? "*" : " ");
    veil_text_table_add(table, cell);
}

static void add_ceiling(VeilTextTable *table, const char *name, const VeilCeiling *ceiling)
{
    veil_text_table_add(table, name);
    veil_text_table_add(table, "");
    for (int rate = 0; rate < VEIL_RATE_COUNT; rate++)
        veil_text_table_add(
            table,
            veil_number_show_percent(veil_ceiling_at(ceiling, veil_membership_fprs[rate]), 2).text);
}

static void append_result(const VeilMembership *audit, guint index, GString *text)
{
    const VeilMembershipResult *result = audit->results[index];
    g_autofree char *model = veil_study_point_title(&result->point);
    g_autoptr(VeilTextTable) table = veil_text_table_new("lrlll");
    veil_text_table_add(table, model);
    veil_text_table_add(table, _("AUC"));
    for (int rate = 0; rate < VEIL_RATE_COUNT; rate++) {
        /* Translators: a false-positive rate, such as "0.1%". */
        g_autofree char *heading = g_strdup_printf(
            _("Found at %s"), veil_number_show_percent(veil_membership_fprs[rate], 1).text);
        veil_text_table_add(table, heading);
    }
    for (int attack = 0; attack < VEIL_ATTACK_COUNT; attack++) {
        veil_text_table_add(table, veil_attack_title(attack));
        veil_text_table_add(table, veil_number_show_fixed(result->attacks[attack].roc.auc, 3).text);
        for (int rate = 0; rate < VEIL_RATE_COUNT; rate++)
            add_rate(table, &result->attacks[attack].rates[rate]);
    }
    if (isfinite(result->point.epsilon)) {
        const VeilCeiling supremum =
            veil_ceiling_from_pair(result->point.epsilon, audit->settings.study.delta);
        const gboolean binds = result->ceiling_applies;
        add_ceiling(table, binds ? _("Ceiling from ε") : _("Ceiling from ε†"), &supremum);
        add_ceiling(table, binds ? _("Ceiling from noise") : _("Ceiling from noise†"),
                    &result->ceiling);
    }
    veil_text_table_append_to(table, text);
    g_string_append_c(text, '\n');
}

static void append_notes(const VeilMembership *audit, guint headline, GString *text)
{
    veil_text_append_paragraph(
        text, "",
        /* xgettext:no-c-format */
        _("“Found at” is the share of members found (true-positive rate, with its 95% interval) "
          "when at most that share of the others is wrongly accused."));
    if (audit->results[0]->attacks[0].rates[0].is_too_few)
        veil_text_append_paragraph(text, "* ", _("The cohort is too small to tell at this rate."));
    gboolean has_reference = FALSE;
    for (guint i = 0; i < audit->result_count; i++)
        has_reference |=
            isfinite(audit->results[i]->point.epsilon) && !audit->results[i]->ceiling_applies;
    if (has_reference)
        veil_text_append_paragraph(text, "† ", _("The guarantee does not bind this attack."));
    g_autofree char *explanation = veil_membership_explain(audit, headline);
    veil_text_append_paragraph(text, "", explanation);
}

static void append_exposure(const VeilMembership *audit, guint index, GString *text)
{
    const VeilMembershipResult *result = audit->results[index];
    g_autoptr(GArray) patients = veil_membership_rank_patients(audit, index);
    g_autofree char *model = veil_study_point_title(&result->point);
    g_autofree char *heading = g_strdup_printf(_("Most exposed by %s"), model);
    g_autoptr(VeilTextTable) table = veil_text_table_new("lr");
    veil_text_table_add(table, heading);
    veil_text_table_add(table, _("Exposure"));
    for (guint i = 0; i < MIN(patients->len, LISTED_PATIENTS); i++) {
        const guint32 patient = g_array_index(patients, guint32, i);
        g_autofree char *name = veil_cohort_name_patient(result->cohort, patient);
        veil_text_table_add(table, name);
        veil_text_table_add(table, veil_number_show_fixed(result->exposure[patient], 2).text);
    }
    g_string_append_c(text, '\n');
    veil_text_table_append_to(table, text);
    g_autofree char *description = veil_membership_describe_exposure(audit, index);
    veil_text_append_paragraph(text, "", description);
}

static void report(const VeilMembership *audit, VeilInvocation *invocation)
{
    veil_membership_add_json(audit, invocation->json);
    GString *text = invocation->text;
    VeilGuarantee all = {0};
    for (guint index = 0; index < audit->result_count; index++) {
        append_result(audit, index, text);
        all.caveats |= audit->results[index]->point.guarantee.caveats;
    }
    const guint headline = veil_membership_get_headline(audit);
    append_notes(audit, headline, text);
    append_exposure(audit, headline, text);
    g_string_append_c(text, '\n');
    veil_text_append_paragraph(text, "", veil_study_notice());
    g_string_append_c(text, '\n');
    g_autofree char *summary = veil_membership_summarise(audit, headline);
    veil_text_append_paragraph(text, "", summary);

    g_auto(GStrv) caveats = veil_guarantee_describe_caveats(&all);
    for (char **caveat = caveats; *caveat != NULL; caveat++)
        veil_print_warning(*caveat);
}

static gboolean save_curves(const VeilMembership *audit, const Options *options, GError **error)
{
    if (!veil_figure_options_wanted(&options->figure))
        return TRUE;
    const guint headline = veil_membership_get_headline(audit);
    g_autoptr(VeilFigure) figure =
        audit->result_count <= (audit->results[headline]->twin == headline ? 1 : 2)
            ? veil_membership_figure_new(audit, headline, !options->is_linear)
            : veil_membership_overview_figure_new(audit, !options->is_linear);
    return veil_figure_options_save(&options->figure, figure, error);
}

static gboolean save_exposure(const VeilMembership *audit, const Options *options, VeilJob *job,
                              GError **error)
{
    if (options->exposure == NULL)
        return TRUE;
    const guint headline = veil_membership_get_headline(audit);
    if (veil_file_has_suffix(options->exposure, ".csv")) {
        g_autofree char *csv = veil_membership_exposure_to_csv(audit, headline);
        return veil_file_write(options->exposure, csv, strlen(csv), VEIL_FILE_PATIENT_DATA, error);
    }
    const VeilCohort *cohort = audit->results[headline]->cohort;
    const VeilLayoutRequest request = {
        .graph = cohort->graph, .features = cohort->features, .seed = audit->settings.study.seed};
    g_autoptr(VeilPositions) positions = veil_lay_out(&request, job, error);
    if (positions == NULL)
        return FALSE;
    g_autoptr(VeilFigure) figure = veil_exposure_figure_new(audit, headline, positions);
    return veil_figure_export(figure, options->exposure, &options->figure.size, error);
}

static gboolean check_exposure(const Options *options, GError **error)
{
    VeilFigureFormat format = VEIL_FIGURE_CSV;
    return options->exposure == NULL ||
           (veil_figure_format_for_path(options->exposure, &format, error) &&
            veil_figure_size_check(&options->figure.size, error));
}

static gboolean choose_settings(const VeilInvocation *invocation, GError **error)
{
    Options *options = invocation->options;
    const char *const *given = (const char *const *)invocation->given;
    if (g_strv_contains(given, "repeats"))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("A membership audit has no repeats. Use --shadows instead."));
    if (options->preset != VEIL_UNSET)
        veil_membership_preset_apply(veil_membership_preset_at(options->preset), given,
                                     &options->audit);
    return TRUE;
}

static gboolean run(VeilInvocation *invocation, VeilJob *job, GError **error)
{
    const Options *options = invocation->options;
    if (!choose_settings(invocation, error) || !check_exposure(options, error) ||
        !veil_save_option_check(options->save, job, error) ||
        !veil_figure_options_check(&options->figure, error))
        return FALSE;
    g_autoptr(VeilCohort) cohort =
        veil_invocation_open_study_cohort(invocation, &options->cohort, job, error);
    g_autoptr(VeilMembership) audit =
        cohort != NULL ? veil_membership_run(cohort, &options->audit, job, error) : NULL;
    if (audit == NULL || !veil_save_option_add_audit(options->save, cohort, VEIL_AUDIT_MEMBERSHIP,
                                                     (VeilAudit){.membership = audit}, job, error))
        return FALSE;
    report(audit, invocation);
    return save_curves(audit, options, error) && save_exposure(audit, options, job, error);
}

const VeilCommand veil_audit_membership_command = {
    .name = "audit membership",
    .usage = "COHORT",
    .summary = N_("Attack trained models to find out who was in their training data"),
    .min_operands = 1,
    .max_operands = 1,
    .options_size = sizeof(Options),
    .groups = {{veil_membership_settings, offsetof(Options, audit)},
               {own_settings, 0},
               {veil_study_settings, offsetof(Options, audit.study)},
               VEIL_COHORT_OPTION_GROUPS(offsetof(Options, cohort)),
               VEIL_FIGURE_OPTION_GROUPS(offsetof(Options, figure))},
    .outputs = {VEIL_FIGURE_OUTPUTS(CURVES_START),
                {.option = "exposure", .start = EXPOSURE_START},
                VEIL_SAVE_OUTPUT},
    .run = run,
};
