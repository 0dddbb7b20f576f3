#include "app/share/model-export-button.h"

#include "app/frame/dialog-frame.h"
#include "app/frame/file-chooser.h"
#include "base/i18n.h"
#include "export/export.h"

struct _VeilModelExportButton {
    AdwBin parent;
    VeilReleased *released;
    char *model_path;
    VeilExportFormat format; /* for which a file is being chosen */
};

G_DEFINE_FINAL_TYPE(VeilModelExportButton, veil_model_export_button, ADW_TYPE_BIN)

typedef struct {
    VeilReleased *released;
    char *path;
} Export;

static void free_export(gpointer data)
{
    Export *export = data;
    veil_released_unref(export->released);
    g_free(export->path);
    g_free(export);
}

static gboolean write_export(VeilJob *job, gpointer data, GError **error)
{
    const Export *export = data;
    if (!veil_export_save(export->released, export->path, error))
        return FALSE;
    veil_job_publish(job, g_strdup(export->path), g_free);
    return TRUE;
}

static void save(VeilModelExportButton *self, const char *path)
{
    VeilDialogFrame *frame = veil_dialog_frame_of(self);
    if (self->released == NULL || !veil_dialog_frame_check_spares(frame, path, self->model_path))
        return;
    const Export export = {veil_released_ref(self->released), g_strdup(path)};
    veil_dialog_frame_save(frame, write_export, g_memdup2(&export, sizeof export), free_export);
}

static void on_chosen(GtkWidget *widget, const char *chosen)
{
    VeilModelExportButton *self = VEIL_MODEL_EXPORT_BUTTON(widget);
    g_autoptr(GError) error = NULL;
    veil_export_format_for_path(chosen, &self->format, NULL);
    g_autofree char *path =
        veil_complete_destination(chosen, veil_export_format_suffix(self->format), &error);
    if (path != NULL)
        save(self, path);
    else
        veil_dialog_frame_show_problem(veil_dialog_frame_of(self), error->message);
}

static void choose(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *format)
{
    VeilModelExportButton *self = VEIL_MODEL_EXPORT_BUTTON(widget);
    g_return_if_fail(g_variant_get_uint32(format) < VEIL_EXPORT_FORMAT_COUNT);
    self->format = (VeilExportFormat)g_variant_get_uint32(format);
    veil_choose_destination(widget, _("model"), veil_export_format_suffix(self->format), on_chosen);
}

static void export_to(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *path)
{
    save(VEIL_MODEL_EXPORT_BUTTON(widget), g_variant_get_string(path, NULL));
}

void veil_model_export_button_set_model(VeilModelExportButton *self, const VeilReleased *released,
                                        const char *path)
{
    g_autoptr(VeilReleased) old = self->released;
    self->released = released != NULL ? veil_released_ref(released) : NULL;
    g_free(self->model_path);
    self->model_path = g_strdup(path);
    gtk_widget_set_sensitive(GTK_WIDGET(self), released != NULL);
}

static void finalize(GObject *object)
{
    VeilModelExportButton *self = VEIL_MODEL_EXPORT_BUTTON(object);
    veil_released_unref(self->released);
    g_free(self->model_path);
    G_OBJECT_CLASS(veil_model_export_button_parent_class)->finalize(object);
}

static void veil_model_export_button_class_init(VeilModelExportButtonClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "model.choose", "u", choose);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "model.export", "s", export_to);
}

static void veil_model_export_button_init(VeilModelExportButton *self)
{
    g_autoptr(GMenu) menu = g_menu_new();
    for (guint32 format = 0; format < VEIL_EXPORT_FORMAT_COUNT; format++) {
        /* Translators: a kind of file, and its suffix. */
        g_autofree char *title =
            g_strdup_printf(_("%s (%s)…"), veil_export_format_title((VeilExportFormat)format),
                            veil_export_format_suffix((VeilExportFormat)format));
        g_autoptr(GMenuItem) item = g_menu_item_new(title, NULL);
        g_menu_item_set_action_and_target(item, "model.choose", "u", format);
        g_menu_append_item(menu, item);
    }
    GtkWidget *button = g_object_new(
        GTK_TYPE_MENU_BUTTON, "label", _("E_xport Model"), "use-underline", TRUE, "menu-model",
        menu, "direction", GTK_ARROW_UP, "tooltip-text",
        _("One file that works without Graphveil, as safe to share as the model"), NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Export the model"), -1);
    adw_bin_set_child(ADW_BIN(self), button);
    gtk_widget_set_sensitive(GTK_WIDGET(self), FALSE);
}
