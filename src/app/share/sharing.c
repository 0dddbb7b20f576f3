#include "app/share/sharing.h"

#include "attacks/odds.h"
#include "stand-in/advice.h"
#include "stand-in/stand-in-release.h"

#define FIRST_EPSILON 2.0

void veil_sharing_init(VeilSharing *sharing)
{
    *sharing = (VeilSharing){
        .parts = VEIL_SHARE_MODEL, .stand_in_share = 0.5, .false_alarms = VEIL_USUAL_FALSE_ALARMS};
    veil_settings_init(veil_release_settings, &sharing->settings);
    veil_settings_init(veil_table_settings, &sharing->table);
    sharing->settings.epsilon = FIRST_EPSILON;
}

void veil_sharing_clear(VeilSharing *sharing)
{
    veil_cohort_unref(sharing->cohort);
    g_free(sharing->source);
    veil_settings_clear(veil_table_settings, &sharing->table);
    g_free(sharing->identifier);
    g_clear_pointer(&sharing->columns, veil_ranges_unref);
    g_clear_pointer(&sharing->template, veil_ranges_unref);
    g_free(sharing->ranges_text);
    g_clear_pointer(&sharing->ranges, veil_ranges_unref);
    g_clear_pointer(&sharing->intake, veil_intake_unref);
    veil_settings_clear(veil_release_settings, &sharing->settings);
    g_clear_pointer(&sharing->rehearsal, veil_rehearsal_unref);
    g_clear_pointer(&sharing->delivery, veil_delivery_free);
}

gboolean veil_sharing_has_cohorts_outcome(const VeilSharing *sharing)
{
    const VeilCohort *cohort = sharing->cohort;
    return g_str_equal(cohort->table->columns[cohort->outcome_column].name,
                       veil_ranges_get(sharing->template, 0)->column);
}

gboolean veil_sharing_split(VeilSharing *sharing, GError **error)
{
    const VeilReleaseSettings *whole = &sharing->settings;
    VeilCost parts[] = {
        {whole->epsilon, whole->delta, 0},
        veil_stand_in_find_cost(sharing->intake->rows->dictionary, whole->epsilon, whole->delta)};
    if (sharing->parts == VEIL_SHARE_BOTH &&
        !veil_cost_split(parts[1], sharing->stand_in_share, parts, error))
        return FALSE;
    sharing->model_cost = parts[0];
    sharing->stand_in_cost = parts[1];
    return TRUE;
}

VeilSpending veil_sharing_add_up(const VeilSharing *sharing)
{
    const VeilSpending model = veil_cost_spend(sharing->model_cost);
    const VeilSpending stand_in = veil_cost_spend(sharing->stand_in_cost);
    return sharing->parts == VEIL_SHARE_MODEL      ? model
           : sharing->parts == VEIL_SHARE_STAND_IN ? stand_in
                                                   : veil_spending_add(model, stand_in);
}

VeilReleaseSettings veil_sharing_plan_model(const VeilSharing *sharing)
{
    VeilReleaseSettings settings = sharing->settings;
    settings.epsilon = sharing->model_cost.epsilon;
    return settings;
}

void veil_sharing_advise(const VeilSharing *sharing, GtkLabel *label)
{
    const VeilRows *rows = sharing->intake->rows;
    const VeilStandInAdvice advice =
        veil_stand_in_advise(rows->count, rows->dictionary, sharing->stand_in_cost.epsilon,
                             sharing->stand_in_cost.delta);
    g_auto(GStrv) sentences = veil_stand_in_list_advice(&advice);
    g_autofree char *text = g_strjoinv(" ", sentences);
    gtk_label_set_text(label, text);
    gtk_widget_set_css_classes(
        GTK_WIDGET(label),
        (const char *[]){advice.quality == VEIL_QUALITY_FAIR ? "notes" : "caution", NULL});
}
