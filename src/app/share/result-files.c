#include "app/share/result-files.h"

#include "app/frame/report-dialog.h"
#include "base/file.h"
#include "base/i18n.h"

void veil_result_show_files(const VeilSharing *sharing, VeilShareParts part, GtkLabel *headline,
                            GtkLabel *card_note)
{
    const gboolean is_model = part == VEIL_SHARE_MODEL;
    const VeilSavedFile *file = is_model ? &sharing->delivery->model : &sharing->delivery->stand_in;
    g_autofree char *name = file->path != NULL ? g_filename_display_basename(file->path) : NULL;
    g_autofree char *text =
        name != NULL ? g_strdup_printf(_("“%s” is saved, and is the file to share"), name)
        : is_model   ? g_strdup(_("The model is made, but not saved. Save it somewhere else."))
                     : g_strdup(_("The stand-in is made, but not saved. Save it somewhere else."));
    gtk_label_set_text(headline, text);

    if (file->card_path == NULL) {
        gtk_label_set_text(card_note, _("Its privacy card is not saved beside it."));
        return;
    }
    g_autofree char *card = g_filename_display_basename(file->card_path);
    g_autofree char *data_path = veil_stand_in_card_dup_path(file->path);
    g_autofree char *data = g_filename_display_basename(data_path);
    g_autofree char *note =
        is_model ? g_strdup_printf(
                       _("Its privacy card is beside it, as “%s”. Send the two together."), card)
                 : g_strdup_printf(_("Its privacy card is beside it, as “%s” and, for programs, as "
                                     "“%s”. Send the three together."),
                                   card, data);
    gtk_label_set_text(card_note, note);
}

/* Nothing is saved over a file of the last release, unless it is that same part. */
static gboolean check_spares(const VeilSharing *sharing, VeilShareParts replaced, const char *path)
{
    const VeilDelivery *delivery = sharing->delivery;
    const gboolean keeps_model = delivery != NULL && replaced != VEIL_SHARE_MODEL;
    const gboolean keeps_stand_in = delivery != NULL && replaced != VEIL_SHARE_STAND_IN;
    return veil_dialog_frame_check_spares(sharing->frame, path,
                                          keeps_model ? delivery->model.path : NULL) &&
           veil_dialog_frame_check_spares(sharing->frame, path,
                                          keeps_stand_in ? delivery->stand_in.path : NULL);
}

gboolean veil_result_check_destination(const VeilSharing *sharing, VeilShareParts part,
                                       const char *path)
{
    g_autoptr(GError) error = NULL;
    const char *const inputs[] = {sharing->source, NULL};
    const gboolean is_sound =
        check_spares(sharing, part, path) && veil_file_check_writable(path, &error) &&
        (part == VEIL_SHARE_MODEL || veil_stand_in_check_destination(path, TRUE, inputs, &error));
    if (is_sound || error != NULL)
        veil_dialog_frame_show_problem(sharing->frame, is_sound ? NULL : error->message);
    return is_sound;
}

/* ---- Jobs ---- */

typedef struct {
    VeilDelivery *delivery;
    VeilShareParts part;
    char *path;
} Saving;

static Saving *plan_saving(const VeilSharing *sharing, VeilShareParts part, const char *path)
{
    const Saving saving = {veil_delivery_copy(sharing->delivery), part, g_strdup(path)};
    return g_memdup2(&saving, sizeof saving);
}

static void free_saving(gpointer data)
{
    Saving *saving = data;
    veil_delivery_free(saving->delivery);
    g_free(saving->path);
    g_free(saving);
}

static gboolean write_part(VeilJob *job, gpointer data, GError **error)
{
    const Saving *saving = data;
    const gboolean is_done =
        veil_delivery_save(saving->delivery, saving->part, saving->path, job, error);
    veil_job_publish(job, veil_delivery_copy(saving->delivery), (GDestroyNotify)veil_delivery_free);
    return is_done;
}

static void on_part_written(VeilJob *job, G_GNUC_UNUSED const VeilJobStatus *status, gpointer data)
{
    VeilSharing *sharing = data;
    VeilDelivery *delivery = veil_job_take_snapshot(job);
    if (delivery == NULL)
        return;
    veil_delivery_free(sharing->delivery);
    sharing->delivery = delivery;
    veil_sharing_refresh(sharing);
}

void veil_result_save_again(VeilSharing *sharing, VeilShareParts part, const char *path)
{
    if (veil_result_check_destination(sharing, part, path))
        veil_dialog_frame_run(sharing->frame, write_part, plan_saving(sharing, part, path),
                              free_saving, on_part_written, sharing);
}

static gboolean write_card(VeilJob *job, gpointer data, GError **error)
{
    const Saving *saving = data;
    if (!veil_delivery_write_card(saving->delivery, saving->part, saving->path, job, error))
        return FALSE;
    veil_job_publish(job, g_strdup(saving->path), g_free);
    return TRUE;
}

void veil_result_save_card(VeilSharing *sharing, VeilShareParts part, const char *path)
{
    if (check_spares(sharing, 0, path))
        veil_dialog_frame_save(sharing->frame, write_card, plan_saving(sharing, part, path),
                               free_saving);
}

static gboolean write_graph(VeilJob *job, gpointer data, GError **error)
{
    const Saving *saving = data;
    if (!veil_released_stand_in_save(saving->delivery->shared.stand_in, saving->path, job, error))
        return FALSE;
    veil_job_publish(job, g_strdup(saving->path), g_free);
    return TRUE;
}

void veil_result_save_graph(VeilSharing *sharing, const char *path)
{
    if (check_spares(sharing, 0, path))
        veil_dialog_frame_save(sharing->frame, write_graph,
                               plan_saving(sharing, VEIL_SHARE_STAND_IN, path), free_saving);
}

void veil_result_ask_for_report(VeilSharing *sharing)
{
    const VeilReportRequest request = {.findings = veil_workspace_get_findings(sharing->workspace),
                                       .ledger_name = sharing->delivery->ledger_name,
                                       .shared = sharing->delivery->shared};
    gtk_window_present(
        GTK_WINDOW(veil_report_dialog_new(GTK_WINDOW(gtk_widget_get_root(sharing->flow)), &request,
                                          veil_dialog_frame_get_voice(sharing->frame))));
}
