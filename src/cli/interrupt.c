#include "cli/interrupt.h"

#include "base/i18n.h"
#include "base/unfinished.h"
#include "cli/output.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <stdatomic.h>

enum {
    /* A job that waits on a pipe never notices that it was stopped. */
    PATIENCE_MS = 2000
};

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

/* GLib's own signal sources pass through another thread, so a job could end before they told. */
static atomic_int signal_count;
static int bell[2]; /* a pipe */
static guint listener;

static void ring(G_GNUC_UNUSED int number)
{
    signal_count++;
    G_GNUC_UNUSED const ssize_t written = write(bell[1], "", 1);
}

static gboolean give_up(G_GNUC_UNUSED gpointer unused)
{
    veil_print_progress(&(VeilJobStatus){.state = VEIL_JOB_STOPPED});
    veil_print_error(_("Interrupted."));
    _exit(VEIL_STATUS_INTERRUPTED);
}

static gboolean hear(int descriptor, G_GNUC_UNUSED GIOCondition condition, gpointer job)
{
    G_GNUC_UNUSED const ssize_t taken = read(descriptor, &(char){0}, 1);
    veil_job_stop(job);
    veil_unfinished_abandon_all();
    g_timeout_add(signal_count > 1 ? 0 : PATIENCE_MS, give_up, NULL);
    return G_SOURCE_CONTINUE;
}

static void handle_all(void (*handler)(int))
{
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        /* As under nohup. */
        if (signals[i] == SIGHUP && action.sa_handler == SIG_IGN)
            continue;
        action = (struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART};
        sigaction(signals[i], &action, NULL);
    }
}

void veil_interrupt_watch(VeilJob *job)
{
    if (!g_unix_open_pipe(bell, FD_CLOEXEC, NULL))
        return;
    g_unix_set_fd_nonblocking(bell[1], TRUE, NULL);
    listener = g_unix_fd_add(bell[0], G_IO_IN, hear, job);
    handle_all(ring);
}

gboolean veil_interrupt_finish(void)
{
    g_clear_handle_id(&listener, g_source_remove);
    /* Printing may wait on a pager, and nothing is left to tidy. */
    if (signal_count == 0)
        handle_all(SIG_DFL);
    return signal_count > 0;
}
