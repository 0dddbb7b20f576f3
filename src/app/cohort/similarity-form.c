#include "app/cohort/similarity-form.h"

#include "base/i18n.h"
#include "cohort/similarity.h"

/* NULL means all the columns. */
static GStrv name_similar_columns(const VeilCohort *cohort)
{
    if (cohort->table == NULL || cohort->settings.similar_by == NULL ||
        cohort->settings.similar_by[0] == NULL)
        return NULL;
    g_autoptr(GArray) columns = veil_cohort_list_similar_columns(cohort, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; columns != NULL && i < columns->len; i++)
        g_strv_builder_add(names, cohort->table->columns[g_array_index(columns, guint32, i)].name);
    return g_strv_builder_end(names);
}

gboolean veil_similarity_form_differs(const VeilSimilarityForm *form, const VeilCohort *cohort)
{
    g_auto(GStrv) own = name_similar_columns(cohort);
    const char *const *asked = (const char *const *)form->settings.similar_by;
    const gboolean same_columns = own == NULL || asked == NULL
                                      ? own == NULL && asked == NULL
                                      : g_strv_equal((const char *const *)own, asked);
    return form->settings.k != cohort->k || form->settings.distance != cohort->settings.distance ||
           !same_columns;
}

static void offer_columns(VeilSimilarityForm *form, const VeilCohort *cohort)
{
    g_autoptr(GArray) features = veil_cohort_list_feature_columns(cohort);
    g_autofree gboolean *offered = g_new0(gboolean, cohort->table->column_count);
    for (guint i = 0; i < features->len; i++)
        offered[g_array_index(features, guint32, i)] = TRUE;
    veil_column_picker_set_table(form->columns, cohort->table, offered);
    veil_column_picker_set_names(form->columns, (const char *const *)form->settings.similar_by);
}

void veil_similarity_form_show(VeilSimilarityForm *form, const VeilCohort *cohort)
{
    /* An open list stays open while the graph follows its ticks. */
    g_autoptr(VeilCohort) old = form->cohort;
    const gboolean is_shown = old != NULL && old->features.cells == cohort->features.cells &&
                              !veil_similarity_form_differs(form, cohort);
    const gboolean can_choose = veil_cohort_can_choose_similarity(cohort);
    form->cohort = veil_cohort_ref(cohort);
    form->settings.k = cohort->k;
    form->settings.distance = cohort->settings.distance;
    g_strfreev(form->settings.similar_by);
    form->settings.similar_by = name_similar_columns(cohort);
    veil_setting_row_refresh(form->k_row);
    veil_setting_row_refresh(form->distance_row);
    gtk_widget_set_visible(GTK_WIDGET(form->k_row), !veil_cohort_has_supplied_links(cohort));
    gtk_widget_set_visible(GTK_WIDGET(form->expander), can_choose);
    if (can_choose && !is_shown)
        offer_columns(form, cohort);
}

static void on_columns_changed(VeilSimilarityForm *form)
{
    g_strfreev(form->settings.similar_by);
    form->settings.similar_by = veil_column_picker_get_names(form->columns);
    if (form->settings.similar_by[0] == NULL)
        g_clear_pointer(&form->settings.similar_by, g_strfreev);
    form->changed(veil_settings_find(veil_cohort_settings, "similar-by"), form->data);
}

static VeilSettingRow *new_row(VeilSimilarityForm *form, const char *name)
{
    return VEIL_SETTING_ROW(veil_setting_row_new(veil_settings_find(veil_cohort_settings, name),
                                                 &form->settings, form->changed, form->data));
}

void veil_similarity_form_init(VeilSimilarityForm *form, GtkListBox *list,
                               VeilSettingChangedFunc changed, gpointer data)
{
    *form = (VeilSimilarityForm){.changed = changed, .data = data};
    veil_settings_init(veil_cohort_settings, &form->settings);
    form->k_row = new_row(form, "k");
    form->distance_row = new_row(form, "distance");
    form->columns =
        g_object_new(VEIL_TYPE_COLUMN_PICKER, "name", "similar_by", "multiple", TRUE, "title",
                     _("Columns that define similarity"), "none-label", _("All columns"),
                     "tooltip-text", _("Columns that define similarity"), NULL);
    g_signal_connect_swapped(form->columns, "changed", G_CALLBACK(on_columns_changed), form);
    GtkWidget *columns_row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", form->columns,
                                          "activatable", FALSE, "focusable", FALSE, NULL);
    gtk_widget_add_css_class(columns_row, "setting");
    form->expander =
        g_object_new(ADW_TYPE_EXPANDER_ROW, "name", "similarity", "title", _("Similarity"), NULL);
    adw_expander_row_add_row(form->expander, GTK_WIDGET(form->distance_row));
    adw_expander_row_add_row(form->expander, columns_row);
    gtk_list_box_prepend(list, GTK_WIDGET(form->expander));
    gtk_list_box_prepend(list, GTK_WIDGET(form->k_row));
}

void veil_similarity_form_clear(VeilSimilarityForm *form)
{
    veil_settings_clear(veil_cohort_settings, &form->settings);
    g_clear_pointer(&form->cohort, veil_cohort_unref);
}
