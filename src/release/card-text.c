#include "release/card-text.h"

#include "base/i18n.h"
#include "base/number.h"
#include "table/cell.h"

#include <math.h>

enum {
    MAX_LISTED_CLASSES = 6,
    MAX_LISTED_COLUMNS = 12,
};

char *veil_card_describe_decision(const VeilReleased *released)
{
    if (isnan(released->decision.threshold))
        return g_strdup(_("The model names the likeliest outcome."));
    g_autofree char *name =
        veil_cell_abridge(released->class_names[veil_released_get_risk_class(released)]);
    if (!veil_released_gives_risks(released))
        return g_strdup_printf(_("The model flags “%s” from a score of %s."), name,
                               veil_number_show(released->decision.threshold, 3).text);
    return g_strdup_printf(_("The model flags “%s” from a risk of %s."), name,
                           veil_number_show_percent(released->decision.threshold, 1).text);
}

char *veil_card_describe_prevalence(const VeilReleased *released)
{
    if (!veil_released_gives_risks(released))
        return g_strdup(_("This older model is not calibrated: its scores rank patients, but are "
                          "not their risks."));
    g_autoptr(GString) shares = g_string_new(NULL);
    for (guint32 label = 0; label < released->class_count; label++) {
        if (released->class_count > MAX_LISTED_CLASSES &&
            label != veil_released_get_risk_class(released))
            continue;
        g_autofree char *name = veil_cell_abridge(released->class_names[label]);
        g_string_append(shares, shares->len > 0 ? ", " : "");
        /* Translators: a share of patients and their outcome, such as: 37.1% had “malignant” */
        g_string_append_printf(shares, _("%s had “%s”"),
                               veil_number_show_percent(released->prevalence[label], 1).text, name);
    }
    return g_strdup_printf(_("By a noisy count of the patients, %s."), shares->str);
}

char *veil_card_describe_types(const VeilReleased *released)
{
    g_autoptr(GString) names = g_string_new(NULL);
    gboolean has_inferred = FALSE;
    guint categories = 0;
    for (guint i = 0; i < released->dictionary->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(released->dictionary, i);
        has_inferred |= range->is_inferred;
        if (!range->is_inferred || range->type != VEIL_COLUMN_CATEGORY ||
            ++categories > MAX_LISTED_COLUMNS + 1)
            continue;
        g_autofree char *name = veil_cell_abridge(range->column);
        g_string_append_printf(names, "%s%s", categories > 1 ? ", " : "",
                               categories > MAX_LISTED_COLUMNS ? "…" : name);
    }
    if (!has_inferred)
        return NULL;
    if (categories == 0)
        return g_strdup(_("By a noisy count, every column of undeclared type is read as numbers."));
    return g_strdup_printf(_("By a noisy count, columns of undeclared type are read as numbers, "
                             "except for these categories: %s."),
                           names->str);
}

char *veil_card_describe_counts(const VeilReleased *released)
{
    const VeilNumberText noise = veil_number_show(released->confusion_noise, 2);
    if (released->counted_trained)
        return g_strdup_printf(
            _("The model learnt from these same patients, so the counts flatter it: expect less on "
              "new ones. Each count has noise of about ±%s."),
            noise.text);
    return g_strdup_printf(
        _("These patients were kept out of training. Each count has noise of about ±%s."),
        noise.text);
}
