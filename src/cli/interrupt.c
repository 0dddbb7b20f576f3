#include "cli/interrupt.h"

#include "base/i18n.h"
#include "base/unfinished.h"
#include "cli/output.h"

#include <glib-unix.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

enum {
    /* A job that waits on a pipe never notices that it was stopped. */
    PATIENCE_MS = 2000
};

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

/* GLib's own signal sources pass through another thread, so a job could end before they told. */
static atomic_int signal_count;
static int bell = -1;
static guint listener;

static void ring(G_GNUC_UNUSED int number)
{
    signal_count++;
    eventfd_write(bell, 1);
}

static gboolean give_up(G_GNUC_UNUSED gpointer unused)
{
    veil_print_progress(&(VeilJobStatus){.state = VEIL_JOB_STOPPED});
    veil_print_error(_("Interrupted."));
    _exit(VEIL_STATUS_INTERRUPTED);
}

static gboolean hear(int descriptor, G_GNUC_UNUSED GIOCondition condition, gpointer job)
{
    eventfd_read(descriptor, &(eventfd_t){0});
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
    bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    listener = g_unix_fd_add(bell, G_IO_IN, hear, job);
    handle_all(ring);
}

gboolean veil_interrupt_finish(void)
{
    g_source_remove(listener);
    /* Printing may wait on a pager, and nothing is left to tidy. */
    if (signal_count == 0)
        handle_all(SIG_DFL);
    return signal_count > 0;
}
