#include "export/calculator-words.h"

#include "base/i18n.h"
#include "base/number.h"

#include <math.h>

static const struct {
    const char *key;
    const char *text;
} fixed_words[] = {
    {"introduction",
     N_("This page works offline, and sends and stores nothing. Check the model on your own "
        "patients before you rely on it. It does not replace clinical judgement.")},
    {"patient", N_("Patient")},
    {"clear", N_("Clear")},
    {"privacy", N_("Privacy of the patients behind the model")},
    {"unknown", N_("Not known")},
    {"hashed", N_("Spell it as the model’s table did")},
    /* Translators: here and below, keep {0} and {1}, which the calculator fills in. */
    {"range", N_("{0} to {1}")},
    {"progress", N_("Entered: {0} of {1}. A blank counts as missing.")},
    {"start", N_("Enter what you know of the patient.")},
    {"correct", N_("Correct “{0}”.")},
    {"predicts", N_("The model predicts “{0}”.")},
    {"missing", N_("This counts as missing.")},
    {"clamped", N_("Outside the range, so it counts as {0}.")},
    {"far", N_("Far from the model’s patients, who centre on about {0}. Check the unit.")},
    {"not_number", N_("This is not a number.")},
    {"other_unit", N_("The model does not know this unit. Give the number in the model’s own.")},
    {"open_mark", N_("The mark may be a decimal mark or may separate thousands. Leave it out, or "
                     "add a zero after the decimals.")},
};

/* Takes `text`. */
static void add_word(JsonBuilder *json, const char *key, char *text)
{
    veil_json_add_text(json, key, text);
    g_free(text);
}

static void add_card(const VeilReleased *released, JsonBuilder *json)
{
    g_autofree char *covers = veil_aspects_describe(released->guarantee.covers);
    g_autofree char *not_covered = veil_aspects_describe(released->guarantee.not_covered);
    g_auto(GStrv) caveats = veil_guarantee_describe_caveats(&released->guarantee);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autofree char *day = g_strndup(released->date, strspn(released->date, G_CSET_DIGITS "-"));
    g_ptr_array_add(lines, veil_released_describe_promise(released));
    g_ptr_array_add(lines, g_strdup_printf(_("Released on %s. With this one, the releases of “%s” "
                                             "totalled ε = %s at δ = %s."),
                                           day, released->cohort,
                                           veil_number_show_upward(released->epsilon_total, 3).text,
                                           veil_number_show_upward(released->delta_total, 3).text));
    g_ptr_array_add(lines, g_strdup_printf(_("Covered: %s"), covers));
    g_ptr_array_add(lines, g_strdup_printf(_("Not covered: %s"), not_covered));
    for (char **caveat = caveats; *caveat != NULL; caveat++)
        g_ptr_array_add(lines, g_strdup(*caveat));
    veil_json_add_texts(json, "card", (const char *const *)lines->pdata);
}

static char *explain(const VeilReleased *released)
{
    const guint32 label = veil_released_get_risk_class(released);
    if (!veil_released_gives_risks(released))
        return g_strdup(_("This older model gives scores. They rank patients, but are not risks."));
    if (!g_str_equal(released->weights.method->name, "additive"))
        return g_strdup("");
    return g_strdup_printf(_("A bar shows what the entry adds to the log odds of “%s” against "
                             "“%s”: +0.7 doubles the odds. It does not show a cause."),
                           released->class_names[label], released->class_names[label == 0]);
}

JsonNode *veil_calculator_words_new(const VeilReleased *released)
{
    const gboolean gives_risks = veil_released_gives_risks(released);
    const char *positive = released->class_names[veil_released_get_risk_class(released)];
    g_autoptr(JsonBuilder) json = json_builder_new();
    json_builder_begin_object(json);
    /* Translators: the tag of your language in web pages, such as "de" or "pt-BR". */
    veil_json_add_text(json, "language", C_("language tag", "en"));
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_words); i++)
        veil_json_add_text(json, fixed_words[i].key, _(fixed_words[i].text));
    add_word(json, "title", g_strdup_printf(_("Calculator for “%s”"), released->outcome));
    add_word(
        json, "heading",
        g_strdup_printf(gives_risks ? _("Risk that “%s” is “%s”") : _("Score that “%s” is “%s”"),
                        released->outcome, positive));
    add_word(json, "explanation", explain(released));
    veil_json_add_text(json, "rule",
                       isnan(released->decision.threshold)
                           ? _("It predicts the class with the highest figure.")
                           : _("It predicts “{1}” from {0} upward."));
    add_card(released, json);
    json_builder_end_object(json);
    return json_builder_get_root(json);
}
