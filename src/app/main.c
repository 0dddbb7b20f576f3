#include "app/application.h"
#include "base/i18n.h"
#include "base/job.h"
#include "base/startup.h"

#include <stdlib.h>

enum {
    EXIT_USAGE = 2
};

static int refuse_usage(const char *cause)
{
    g_printerr("graphveil: %s\n%s\n", cause, _("Try “graphveil --help”."));
    return EXIT_USAGE;
}

static int run_window(const char *source)
{
    if (!gtk_init_check()) {
        g_printerr("graphveil: %s\n",
                   _("There is no display to open the window on. Start Graphveil from a desktop, "
                     "or use graphveil-cli, which does the same work without one."));
        return EXIT_FAILURE;
    }
    veil_job_give_way();
    g_autoptr(AdwApplication) application = veil_application_new(source);
    const int status = g_application_run(G_APPLICATION(application), 0, NULL);
    veil_job_wait_for_all();
    return status;
}

int main(int argc, char **argv)
{
    veil_startup();
    g_set_prgname("graphveil");

    gboolean wants_version = FALSE;
    g_auto(GStrv) sources = NULL;
    const GOptionEntry options[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, &wants_version, _("Show the version"), NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sources, NULL, _("[FILE]")},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context,
        _("Opens the window. FILE is a table with one row a patient, a project, or a sample\n"
          "such as sample:breast-cancer. graphveil-cli does the same work without a window."));
    g_option_context_add_main_entries(context, options, NULL);

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return refuse_usage(error->message);
    if (wants_version) {
        g_print("graphveil %s\n", VEIL_VERSION);
        return EXIT_SUCCESS;
    }
    if (sources != NULL && g_strv_length(sources) > 1)
        return refuse_usage(_("Give one file at a time."));
    return run_window(sources != NULL ? sources[0] : NULL);
}
