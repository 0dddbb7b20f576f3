#include "app/frame/report-dialog.h"

#include "app/frame/dialog-frame.h"
#include "app/frame/file-chooser.h"
#include "app/widgets/preferences.h"
#include "app/widgets/template.h"
#include "base/i18n.h"

#define PARTICULARS_KEY "report-particulars"

/* All that a job needs, which may outlive the dialog. */
typedef struct {
    VeilFindings findings;
    char *ledger_name;
    VeilShared shared;
    VeilReportSettings settings;
    char *path;
} Order;

struct _VeilReportDialog {
    AdwWindow parent;
    VeilDialogFrame *frame;
    GtkListBox *particulars;
    GtkListBox *sections;

    GtkCheckButton *ticks[VEIL_REPORT_PART_COUNT];
    VeilWorkspace *voice;
    Order *order;
};

G_DEFINE_FINAL_TYPE(VeilReportDialog, veil_report_dialog, ADW_TYPE_WINDOW)

static Order *new_order(const VeilFindings *findings, const char *ledger_name,
                        const VeilShared *shared)
{
    Order *order = g_new(Order, 1);
    *order = (Order){.findings = veil_findings_copy(findings),
                     .ledger_name = g_strdup(ledger_name),
                     .shared = veil_shared_copy(shared)};
    veil_settings_init(veil_report_settings, &order->settings);
    return order;
}

static void free_order(gpointer data)
{
    Order *order = data;
    veil_findings_clear(&order->findings);
    g_free(order->ledger_name);
    veil_shared_clear(&order->shared);
    veil_settings_clear(veil_report_settings, &order->settings);
    g_free(order->path);
    g_free(order);
}

/* ---- The form ---- */

/* NULL past the last. */
static GtkEditable *get_entry(VeilReportDialog *self, int index)
{
    return GTK_EDITABLE(gtk_list_box_get_row_at_index(self->particulars, index));
}

static void add_entries(VeilReportDialog *self)
{
    g_autoptr(GVariant) kept = veil_preference_get(PARTICULARS_KEY);
    for (const VeilSetting *setting = veil_report_settings; setting->type == VEIL_SETTING_TEXT;
         setting++) {
        const char *text = "";
        if (kept != NULL)
            g_variant_lookup(kept, setting->name, "&s", &text);
        GtkWidget *row = g_object_new(ADW_TYPE_ENTRY_ROW, "name", setting->name, "title",
                                      _(setting->title), "text", text, NULL);
        gtk_accessible_update_property(GTK_ACCESSIBLE(gtk_editable_get_delegate(GTK_EDITABLE(row))),
                                       GTK_ACCESSIBLE_PROPERTY_LABEL, _(setting->title), -1);
        gtk_list_box_append(self->particulars, row);
    }
}

/* The ticks are not remembered, so that single patients are never plotted unasked. */
static void remember_entries(VeilReportDialog *self)
{
    g_auto(GVariantBuilder) texts = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{ss}"));
    for (int i = 0; get_entry(self, i) != NULL; i++)
        g_variant_builder_add(&texts, "{ss}", veil_report_settings[i].name,
                              gtk_editable_get_text(get_entry(self, i)));
    veil_preference_set(PARTICULARS_KEY, g_variant_builder_end(&texts));
}

static void add_ticks(VeilReportDialog *self)
{
    const VeilSetting *sections = veil_settings_find(veil_report_settings, "sections");
    for (VeilReportPart part = 0; part < VEIL_REPORT_PART_COUNT; part++) {
        GtkWidget *tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "name", sections->choice(part),
                                       "active", veil_report_includes(&self->order->settings, part),
                                       "valign", GTK_ALIGN_CENTER, NULL);
        gtk_accessible_update_property(GTK_ACCESSIBLE(tick), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       veil_report_part_title(part), -1);
        AdwActionRow *row =
            g_object_new(ADW_TYPE_ACTION_ROW, "title", veil_report_part_title(part), "subtitle",
                         veil_report_part_summary(part), "activatable-widget", tick, NULL);
        adw_action_row_add_prefix(row, tick);
        gtk_list_box_append(self->sections, GTK_WIDGET(row));
        self->ticks[part] = GTK_CHECK_BUTTON(tick);
    }
}

static void read_form(VeilReportDialog *self, VeilReportSettings *settings)
{
    for (int i = 0; get_entry(self, i) != NULL; i++)
        G_STRUCT_MEMBER(char *, settings, veil_report_settings[i].offset) =
            g_strdup(gtk_editable_get_text(get_entry(self, i)));
    settings->sections.count = 0;
    for (VeilReportPart part = 0; part < VEIL_REPORT_PART_COUNT; part++)
        if (gtk_check_button_get_active(self->ticks[part]))
            settings->sections.values[settings->sections.count++] = part;
}

/* ---- Saving ---- */

static gboolean write_report(VeilJob *job, gpointer data, GError **error)
{
    const Order *order = data;
    const VeilReportRequest request = {.findings = &order->findings,
                                       .ledger_name = order->ledger_name,
                                       .settings = &order->settings,
                                       .shared = order->shared};
    return veil_report_write(&request, order->path, NULL, job, error);
}

static void on_ended(G_GNUC_UNUSED VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilReportDialog *self = data;
    if (status->state != VEIL_JOB_FINISHED)
        return;
    g_autofree char *name = g_filename_display_basename(self->order->path);
    veil_workspace_toast(self->voice, _("Saved “%s”"), name);
    gtk_window_close(GTK_WINDOW(self));
}

static void save_to(GtkWidget *widget, const char *chosen)
{
    VeilReportDialog *self = VEIL_REPORT_DIALOG(widget);
    if (veil_dialog_frame_is_busy(self->frame))
        return;
    g_autoptr(GError) error = NULL;
    g_free(self->order->path);
    self->order->path = veil_complete_destination(chosen, ".pdf", &error);
    if (self->order->path == NULL) {
        veil_dialog_frame_show_problem(self->frame, error->message);
        return;
    }
    Order *order =
        new_order(&self->order->findings, self->order->ledger_name, &self->order->shared);
    order->path = g_strdup(self->order->path);
    read_form(self, &order->settings);
    veil_dialog_frame_run(self->frame, write_report, order, free_order, on_ended, self);
}

static void save(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *argument)
{
    const char *path = g_variant_get_string(argument, NULL);
    if (*path == '\0')
        veil_choose_destination(widget, _("privacy-report"), ".pdf", save_to);
    else
        save_to(widget, path);
}

/* ---- The object ---- */

static void finalize(GObject *object)
{
    VeilReportDialog *self = VEIL_REPORT_DIALOG(object);
    g_clear_object(&self->voice);
    g_clear_pointer(&self->order, free_order);
    G_OBJECT_CLASS(veil_report_dialog_parent_class)->finalize(object);
}

static void veil_report_dialog_class_init(VeilReportDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(widget_class, "report.save", "s", save);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    g_type_ensure(VEIL_TYPE_DIALOG_FRAME);
    veil_class_set_template(class, "report-dialog");
    veil_class_bind(class, VeilReportDialog, frame);
    veil_class_bind(class, VeilReportDialog, particulars);
    veil_class_bind(class, VeilReportDialog, sections);
    veil_class_bind_callback(class, remember_entries);
}

static void veil_report_dialog_init(VeilReportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *veil_report_dialog_new(GtkWindow *parent, const VeilReportRequest *request,
                                  VeilWorkspace *voice)
{
    VeilReportDialog *self = g_object_new(VEIL_TYPE_REPORT_DIALOG, "transient-for", parent, NULL);
    self->voice = g_object_ref(voice);
    self->order = new_order(request->findings, request->ledger_name, &request->shared);
    add_entries(self);
    add_ticks(self);
    return GTK_WIDGET(self);
}
