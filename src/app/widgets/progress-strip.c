#include "app/widgets/progress-strip.h"

#include "app/widgets/job-text.h"
#include "app/widgets/template.h"

enum {
    REVEAL_DELAY_MS = 150
};

struct _VeilProgressStrip {
    AdwBin parent;
    GtkRevealer *revealer;
    GtkLabel *stage;
    GtkProgressBar *progress;

    VeilJob *job;
    VeilJobWatchFunc ended;
    gpointer ended_data;
    guint reveal_timer;
};

G_DEFINE_FINAL_TYPE(VeilProgressStrip, veil_progress_strip, ADW_TYPE_BIN)

static void forget_job(VeilProgressStrip *self)
{
    g_clear_pointer(&self->job, veil_job_free);
    g_clear_handle_id(&self->reveal_timer, g_source_remove);
}

void veil_progress_strip_drop(VeilProgressStrip *self)
{
    forget_job(self);
    gtk_revealer_set_reveal_child(self->revealer, FALSE);
}

static void on_job_changed(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilProgressStrip *self = data;
    if (veil_job_state_has_ended(status->state)) {
        g_autoptr(VeilJob) ended_job = g_steal_pointer(&self->job);
        veil_progress_strip_drop(self);
        self->ended(ended_job, status, self->ended_data);
        return;
    }
    g_assert(job == self->job);
    g_autofree char *text = veil_job_status_describe(status);
    gtk_label_set_text(self->stage, text);
    gtk_progress_bar_set_fraction(self->progress, status->fraction);
}

static void reveal(gpointer data)
{
    VeilProgressStrip *self = data;
    self->reveal_timer = 0;
    gtk_revealer_set_reveal_child(self->revealer, TRUE);
}

void veil_progress_strip_start(VeilProgressStrip *self, VeilJobFunc work, gpointer data,
                               GDestroyNotify free_data, VeilJobWatchFunc ended,
                               gpointer ended_data)
{
    forget_job(self);
    self->job = veil_job_new(0);
    self->ended = ended;
    self->ended_data = ended_data;
    self->reveal_timer = g_timeout_add_once(REVEAL_DELAY_MS, reveal, self);
    veil_job_watch(self->job, on_job_changed, self);
    veil_job_start(self->job, work, data, free_data);
}

static void on_cancel(VeilProgressStrip *self)
{
    if (self->job != NULL)
        veil_job_stop(self->job);
}

static void dispose(GObject *object)
{
    forget_job(VEIL_PROGRESS_STRIP(object));
    G_OBJECT_CLASS(veil_progress_strip_parent_class)->dispose(object);
}

static void veil_progress_strip_class_init(VeilProgressStripClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    veil_class_set_template(class, "progress-strip");
    veil_class_bind(class, VeilProgressStrip, revealer);
    veil_class_bind(class, VeilProgressStrip, stage);
    veil_class_bind(class, VeilProgressStrip, progress);
    veil_class_bind_callback(class, on_cancel);
}

static void veil_progress_strip_init(VeilProgressStrip *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
