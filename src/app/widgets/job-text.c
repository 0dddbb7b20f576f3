#include "app/widgets/job-text.h"

#include "base/i18n.h"

#include <math.h>

static char *describe_time_left(double seconds)
{
    /* Rounded coarsely, since the estimate is rough and a flickering number distracts. */
    if (seconds <= 55) {
        const guint count = (guint)(seconds <= 10 ? fmax(ceil(seconds), 1) : 5 * ceil(seconds / 5));
        return g_strdup_printf(ngettext("about %u second left", "about %u seconds left", count),
                               count);
    }
    if (seconds <= 90 * 60) {
        const guint count = (guint)round(seconds / 60);
        return g_strdup_printf(ngettext("about %u minute left", "about %u minutes left", count),
                               count);
    }
    const guint count = (guint)fmin(round(seconds / 3600), G_MAXINT);
    return g_strdup_printf(ngettext("about %u hour left", "about %u hours left", count), count);
}

char *veil_job_status_describe(const VeilJobStatus *status)
{
    switch (status->state) {
    case VEIL_JOB_PAUSED:
        return g_strdup(_("Paused"));
    case VEIL_JOB_FINISHED:
        return g_strdup(_("Finished"));
    case VEIL_JOB_STOPPED:
        return g_strdup(_("Stopped"));
    case VEIL_JOB_FAILED:
        return g_strdup(_("Could not finish"));
    case VEIL_JOB_RUNNING:
        break;
    }
    const char *stage = status->stage != NULL ? status->stage : _("Starting");
    if (!isfinite(status->seconds_left))
        return g_strdup(stage);
    g_autofree char *time_left = describe_time_left(status->seconds_left);
    return g_strdup_printf("%s · %s", stage, time_left);
}
