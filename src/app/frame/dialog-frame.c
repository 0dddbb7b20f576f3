#include "app/frame/dialog-frame.h"

#include "app/frame/destination.h"
#include "app/frame/wording.h"
#include "app/widgets/focus.h"
#include "app/widgets/progress-strip.h"
#include "app/widgets/template.h"
#include "base/file.h"
#include "base/i18n.h"

#define FRAME_KEY "veil-dialog-frame"

struct _VeilDialogFrame {
    AdwBin parent;
    GtkWidget *problem;
    GtkLabel *problem_text;
    AdwToastOverlay *toasts;
    AdwBin *holder;
    VeilProgressStrip *progress;

    VeilWorkspace *voice;
    VeilJobWatchFunc ended;
    gpointer ended_data;
    GtkWidget *focus; /* to go back to after the job; weak */
};

G_DEFINE_FINAL_TYPE(VeilDialogFrame, veil_dialog_frame, ADW_TYPE_BIN)

enum {
    PROP_CONTENT = 1,
    PROP_BUSY,
    PROP_COUNT
};
static GParamSpec *properties[PROP_COUNT];

VeilDialogFrame *veil_dialog_frame_of(gpointer widget)
{
    GtkWidget *frame = gtk_widget_get_ancestor(widget, VEIL_TYPE_DIALOG_FRAME);
    return frame != NULL ? VEIL_DIALOG_FRAME(frame)
                         : g_object_get_data(G_OBJECT(gtk_widget_get_root(widget)), FRAME_KEY);
}

VeilWorkspace *veil_dialog_frame_get_voice(VeilDialogFrame *self)
{
    return self->voice;
}

void veil_dialog_frame_show_problem(VeilDialogFrame *self, const char *text)
{
    g_autofree char *plain = veil_reword_for_window(text != NULL ? text : "");
    gtk_label_set_text(self->problem_text, plain);
    gtk_widget_set_visible(self->problem, text != NULL);
}

static void on_toast(VeilDialogFrame *self, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    AdwToast *toast = adw_toast_new(markup);
    adw_toast_set_timeout(toast, 3);
    adw_toast_overlay_add_toast(self->toasts, toast);
}

static void on_error(VeilDialogFrame *self, G_GNUC_UNUSED const char *heading, const char *body)
{
    veil_dialog_frame_show_problem(self, body);
}

/* ---- Jobs ---- */

gboolean veil_dialog_frame_is_busy(VeilDialogFrame *self)
{
    return !gtk_widget_get_sensitive(GTK_WIDGET(self->holder));
}

static void set_busy(VeilDialogFrame *self, gboolean is_busy)
{
    veil_focus_set_sensitive(GTK_WIDGET(self->holder), !is_busy);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_BUSY]);
}

static void on_ended(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilDialogFrame *self = data;
    set_busy(self, FALSE);
    if (self->focus != NULL)
        gtk_widget_grab_focus(self->focus);
    g_clear_weak_pointer(&self->focus);
    if (status->error != NULL)
        veil_dialog_frame_show_problem(self, status->error->message);
    if (self->ended != NULL)
        self->ended(job, status, self->ended_data);
}

void veil_dialog_frame_run(VeilDialogFrame *self, VeilJobFunc work, gpointer data,
                           GDestroyNotify free_data, VeilJobWatchFunc ended, gpointer ended_data)
{
    GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
    g_set_weak_pointer(&self->focus, gtk_root_get_focus(root));
    gtk_root_set_focus(root, NULL);
    self->ended = ended;
    self->ended_data = ended_data;
    veil_dialog_frame_show_problem(self, NULL);
    set_busy(self, TRUE);
    veil_progress_strip_start(self->progress, work, data, free_data, on_ended, self);
}

/* ---- Files ---- */

gboolean veil_dialog_frame_check_spares(VeilDialogFrame *self, const char *path, const char *input)
{
    g_autoptr(GError) error = NULL;
    if (veil_destination_check(path, input, &error))
        return TRUE;
    veil_dialog_frame_show_problem(self, error->message);
    return FALSE;
}

static gboolean write_text(VeilJob *job, gpointer data, GError **error)
{
    char **path_and_text = data;
    const char *text = path_and_text[1];
    if (!veil_file_write(path_and_text[0], text, strlen(text), VEIL_FILE_ORDINARY, error))
        return FALSE;
    veil_job_publish(job, g_strdup(path_and_text[0]), g_free);
    return TRUE;
}

static void on_written(VeilJob *job, G_GNUC_UNUSED const VeilJobStatus *status, gpointer self)
{
    g_autofree char *path = veil_job_take_snapshot(job);
    g_autofree char *name = path != NULL ? g_filename_display_basename(path) : NULL;
    if (name != NULL)
        veil_workspace_toast(VEIL_DIALOG_FRAME(self)->voice, _("Saved “%s”"), name);
}

void veil_dialog_frame_save(VeilDialogFrame *self, VeilJobFunc write, gpointer data,
                            GDestroyNotify free_data)
{
    veil_dialog_frame_run(self, write, data, free_data, on_written, self);
}

void veil_dialog_frame_save_text(VeilDialogFrame *self, const char *path, char *text)
{
    char *path_and_text[] = {g_strdup(path), text, NULL};
    veil_dialog_frame_save(self, write_text, g_memdup2(path_and_text, sizeof path_and_text),
                           (GDestroyNotify)g_strfreev);
}

/* ---- The object ---- */

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    adw_bin_set_child(VEIL_DIALOG_FRAME(object)->holder, g_value_get_object(value));
}

static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    g_value_set_boolean(value, veil_dialog_frame_is_busy(VEIL_DIALOG_FRAME(object)));
}

static void root(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(veil_dialog_frame_parent_class)->root(widget);
    g_object_set_data(G_OBJECT(gtk_widget_get_root(widget)), FRAME_KEY, widget);
}

static void unroot(GtkWidget *widget)
{
    GObject *window = G_OBJECT(gtk_widget_get_root(widget));
    g_object_replace_data(window, FRAME_KEY, widget, NULL, NULL, NULL);
    GTK_WIDGET_CLASS(veil_dialog_frame_parent_class)->unroot(widget);
}

static void dispose(GObject *object)
{
    VeilDialogFrame *self = VEIL_DIALOG_FRAME(object);
    g_clear_weak_pointer(&self->focus);
    G_OBJECT_CLASS(veil_dialog_frame_parent_class)->dispose(object);
    g_clear_object(&self->voice);
}

static void veil_dialog_frame_class_init(VeilDialogFrameClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->dispose = dispose;
    GTK_WIDGET_CLASS(class)->root = root;
    GTK_WIDGET_CLASS(class)->unroot = unroot;
    properties[PROP_CONTENT] =
        g_param_spec_object("content", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE);
    properties[PROP_BUSY] = g_param_spec_boolean("busy", NULL, NULL, FALSE, G_PARAM_READABLE);
    g_object_class_install_properties(object_class, PROP_COUNT, properties);

    g_type_ensure(VEIL_TYPE_PROGRESS_STRIP);
    veil_class_set_template(class, "dialog-frame");
    veil_class_bind(class, VeilDialogFrame, problem);
    veil_class_bind(class, VeilDialogFrame, problem_text);
    veil_class_bind(class, VeilDialogFrame, toasts);
    veil_class_bind(class, VeilDialogFrame, holder);
    veil_class_bind(class, VeilDialogFrame, progress);
}

static void veil_dialog_frame_init(VeilDialogFrame *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->voice = veil_workspace_new();
    g_signal_connect_object(self->voice, "toast", G_CALLBACK(on_toast), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->voice, "error", G_CALLBACK(on_error), self, G_CONNECT_SWAPPED);
}
