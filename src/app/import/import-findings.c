#include "app/import/import-pane.h"
#include "app/import/table-summary.h"
#include "app/widgets/label.h"
#include "base/i18n.h"
#include "base/number.h"
#include "table/cell.h"

#define COLUMN_KEY "veil-column"

enum {
    SHOWN_LEAKS = 12,
    /* With more leaking columns than this, one button leaves them all out. */
    FEW_LEAKS = 1,
};

static void keep_one_row(VeilImportPane *self)
{
    veil_import_draft_set_one_row_each(self->draft, TRUE);
    gtk_widget_activate_action(GTK_WIDGET(self->box), "dialog.show-pane", "s", "rows");
    veil_import_draft_edited(self->draft);
}

static void count_any_row(VeilImportPane *self)
{
    g_autofree char *rule =
        veil_import_draft_print_any_row(self->draft, self->draft->preview->rarest_class);
    veil_text_replace(&self->draft->table.outcome_from, rule);
    keep_one_row(self);
}

/* A button without a column leaves out every leaking column. */
static void leave_out(VeilImportPane *self, GObject *button)
{
    const guint wanted = GPOINTER_TO_UINT(g_object_get_data(button, COLUMN_KEY));
    const GArray *leaks = self->draft->preview->leaks;
    for (guint i = 0; i < leaks->len; i++) {
        const guint32 column = g_array_index(leaks, VeilLeakyColumn, i).column;
        self->draft->is_dropped[column] |= wanted == 0 || wanted == column + 1;
    }
    veil_import_draft_store_dropped(self->draft);
    veil_import_draft_edited(self->draft);
}

/* `remedy` may be NULL. */
static void warn(VeilImportPane *self, const char *text, GtkWidget *remedy)
{
    GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_widget_add_css_class(card, "import-warning");
    gtk_box_append(GTK_BOX(card), veil_label_new_wrapped(text, ""));
    if (remedy != NULL) {
        gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(remedy))),
                                PANGO_ELLIPSIZE_MIDDLE);
        gtk_accessible_update_property(GTK_ACCESSIBLE(remedy), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                       text, -1);
        gtk_box_append(GTK_BOX(card), remedy);
    }
    gtk_box_append(self->box, card);
}

static void warn_of_visits(VeilImportPane *self)
{
    const VeilPreview *preview = self->draft->preview;
    if (preview->patients < preview->table->row_count && self->draft->table.per_patient == NULL)
        warn(self, _("Some patients have several rows. Privacy is then per row, not per person."),
             veil_import_button_new("keep_one_row", _("Keep One Row Each"),
                                    G_CALLBACK(keep_one_row), self));
    if (preview->varying == 0 || self->draft->table.outcome_from != NULL)
        return;
    g_autofree char *text = g_strdup_printf(
        ngettext("For %s patient, the outcome differs from row to row.",
                 "For %s patients, the outcome differs from row to row.", preview->varying),
        veil_number_show_count(preview->varying).text);
    if (preview->rarest_class == NULL) {
        warn(self, text, NULL);
        return;
    }
    g_autofree char *class = veil_cell_abridge(preview->rarest_class);
    g_autofree char *label = g_strdup_printf(_("Count “%s” in Any Row"), class);
    warn(self, text,
         veil_import_button_new("count_any_row", label, G_CALLBACK(count_any_row), self));
}

static void warn_of_leaks(VeilImportPane *self)
{
    const VeilPreview *preview = self->draft->preview;
    const guint count = preview->leaks->len;
    if (count > FEW_LEAKS) {
        g_autofree char *text = g_strdup_printf(
            ngettext("%u column may give the outcome away. Leave out what is not known beforehand.",
                     "%u columns may give the outcome away. Leave out what is not known "
                     "beforehand.",
                     count),
            count);
        warn(self, text,
             veil_import_button_new("leave_out_all", _("Leave Them All Out"), G_CALLBACK(leave_out),
                                    self));
    }
    for (guint i = 0; i < MIN(count, SHOWN_LEAKS); i++) {
        const VeilLeakyColumn *found = &g_array_index(preview->leaks, VeilLeakyColumn, i);
        const char *column = preview->table->columns[found->column].name;
        g_autofree char *text = veil_leak_describe(found->leak, column);
        g_autofree char *name = g_strconcat("leave-out-", column, NULL);
        GtkWidget *remedy =
            veil_import_button_new(name, _("Leave It Out"), G_CALLBACK(leave_out), self);
        g_object_set_data(G_OBJECT(remedy), COLUMN_KEY, GUINT_TO_POINTER(found->column + 1));
        warn(self, text, remedy);
    }
}

static void show(gpointer data)
{
    VeilImportPane *self = data;
    const VeilPreview *preview = self->draft->preview;
    veil_import_box_empty(self->box);
    g_autofree char *summary = veil_preview_summarise(preview);
    gtk_box_append(self->box, veil_label_new_wrapped(summary, "heading"));
    if (preview->classes.count > 0)
        gtk_box_append(self->box,
                       veil_summarise_classes(&preview->classes, preview->table->row_count));
    g_autofree char *features = g_strdup_printf(
        ngettext("%s column is used to compare and predict.",
                 "%s columns are used to compare and predict.", preview->feature_count),
        veil_number_show_count(preview->feature_count).text);
    gtk_box_append(self->box, veil_label_new_wrapped(features, "caption dim-label"));
    warn_of_visits(self);
    warn_of_leaks(self);
    GtkWidget *notes = veil_summarise_notes(preview->table, preview->is_dropped);
    if (notes != NULL)
        gtk_box_append(self->box, notes);
}

GtkWidget *veil_import_findings_new(VeilImportDraft *draft)
{
    VeilImportPane *self = veil_import_pane_new(draft, sizeof *self, show);
    gtk_box_set_spacing(self->box, 8);
    return GTK_WIDGET(self->box);
}
