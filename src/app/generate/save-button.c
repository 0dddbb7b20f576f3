#include "app/generate/save-button.h"

#include "app/frame/destination.h"
#include "app/frame/file-chooser.h"
#include "app/widgets/template.h"
#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "collection/collection-file.h"

struct _VeilSaveButton {
    AdwBin parent;
    VeilWorkspace *workspace;
    VeilGenerationSession *session;
    const char *chosen_action;
    GPtrArray *jobs;
};

G_DEFINE_FINAL_TYPE(VeilSaveButton, veil_save_button, ADW_TYPE_BIN)

typedef struct {
    VeilGenerationSession *session;
    const char *action; /* interned */
    char *path;
} Saving;

static void free_saving(gpointer data)
{
    Saving *saving = data;
    veil_session_unref(saving->session);
    g_free(saving->path);
    g_free(saving);
}

static gboolean save_graphs(const VeilGenerationSession *session, const char *path, GError **error)
{
    if (veil_session_samples(session) == NULL)
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("The graphs are not finished. Let the generator run to its end."));
    return veil_collection_save(veil_session_samples(session)->collection, path, error);
}

static gboolean save_statistics(const VeilGenerationSession *session, const char *path,
                                GError **error)
{
    if (session->current == NULL || session->current->seen.statistics == NULL)
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("This run has no statistics. Run a generator that works from them, "
                           "such as anneal."));
    return veil_generation_source_save(&session->current->seen, path, error);
}

static gboolean save_scores(const VeilGenerationSession *session, const char *path, GError **error)
{
    if (session->board == NULL)
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("There are no scores yet. Run a generator, with a reference chosen."));
    g_autofree char *text = veil_file_has_suffix(path, ".tex")
                                ? veil_scoreboard_to_latex(session->board)
                                : veil_scoreboard_to_csv(session->board);
    return veil_file_write(path, text, strlen(text), VEIL_FILE_ORDINARY, error);
}

/* Never checks for a stop: a file that was asked for is finished even if the window closes. */
static gboolean write_file(VeilJob *job, gpointer data, GError **error)
{
    const Saving *saving = data;
    veil_job_publish(job, g_filename_display_basename(saving->path), g_free);
    if (g_str_equal(saving->action, "save.graphs"))
        return save_graphs(saving->session, saving->path, error);
    if (g_str_equal(saving->action, "save.statistics"))
        return save_statistics(saving->session, saving->path, error);
    return save_scores(saving->session, saving->path, error);
}

static void on_written(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilSaveButton *self = data;
    if (status->state == VEIL_JOB_FINISHED) {
        g_autofree char *name = veil_job_take_snapshot(job);
        veil_workspace_toast(self->workspace, _("Saved “%s”"), name);
    } else if (status->error != NULL) {
        veil_workspace_show_error(self->workspace, _("Could Not Save"), status->error);
    }
    if (veil_job_state_has_ended(status->state))
        g_ptr_array_remove_fast(self->jobs, job);
}

static void start_saving(VeilSaveButton *self, const char *action, const char *chosen)
{
    const gboolean is_folder =
        g_str_equal(action, "save.graphs") && veil_collection_saves_folder(chosen);
    g_autoptr(GError) error = NULL;
    if (!is_folder && !veil_destination_check(chosen, NULL, &error)) {
        veil_workspace_show_error(self->workspace, _("Could Not Save"), error);
        return;
    }
    Saving *saving = g_new(Saving, 1);
    *saving = (Saving){veil_session_ref(self->session), g_intern_string(action), g_strdup(chosen)};
    VeilJob *job = veil_job_new(1);
    g_ptr_array_add(self->jobs, job);
    veil_job_watch(job, on_written, self);
    veil_job_start(job, write_file, saving, free_saving);
}

static void save(GtkWidget *widget, const char *action, GVariant *path)
{
    start_saving(VEIL_SAVE_BUTTON(widget), action, g_variant_get_string(path, NULL));
}

static void on_destination_chosen(GtkWidget *widget, const char *path)
{
    start_saving(VEIL_SAVE_BUTTON(widget), VEIL_SAVE_BUTTON(widget)->chosen_action, path);
}

static void choose(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *argument)
{
    static const struct {
        const char *suffix;
        const char *action;
        const char *name;
    } kinds[] = {
        {".s6", "save.graphs", N_("generated")},
        {".graphml", "save.graphs", N_("generated")},
        {".stats", "save.statistics", N_("statistics")},
        {".csv", "save.scores", N_("scores")},
        {".tex", "save.scores", N_("scores")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!g_str_equal(kinds[i].suffix + 1, g_variant_get_string(argument, NULL)))
            continue;
        VEIL_SAVE_BUTTON(widget)->chosen_action = kinds[i].action;
        veil_choose_destination(widget, _(kinds[i].name), kinds[i].suffix, on_destination_chosen);
    }
}

void veil_save_button_set_session(VeilSaveButton *self, VeilWorkspace *workspace,
                                  const VeilGenerationSession *session)
{
    g_autoptr(VeilGenerationSession) old = self->session;
    self->session = veil_session_ref(session);
    g_set_object(&self->workspace, workspace);
    gtk_widget_set_sensitive(GTK_WIDGET(self), session->sample_runs->len > 0);
}

static void dispose(GObject *object)
{
    VeilSaveButton *self = VEIL_SAVE_BUTTON(object);
    g_clear_pointer(&self->session, veil_session_unref);
    g_clear_object(&self->workspace);
    g_clear_pointer(&self->jobs, g_ptr_array_unref);
    G_OBJECT_CLASS(veil_save_button_parent_class)->dispose(object);
}

static void veil_save_button_class_init(VeilSaveButtonClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(widget_class, "save.choose", "s", choose);
    gtk_widget_class_install_action(widget_class, "save.graphs", "s", save);
    gtk_widget_class_install_action(widget_class, "save.statistics", "s", save);
    gtk_widget_class_install_action(widget_class, "save.scores", "s", save);
    veil_class_set_template(class, "save-button");
}

static void veil_save_button_init(VeilSaveButton *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->jobs = g_ptr_array_new_with_free_func((GDestroyNotify)veil_job_free);
}
