#include "base/startup.h"

#include "base/i18n.h"
#include "base/installed.h"
#include "base/system.h"

#include <cblas.h>
#include <locale.h>
#include <signal.h>
#include <sodium.h>

void veil_startup(void)
{
    veil_system_start();
    setlocale(LC_ALL, "");
    g_autofree char *translations = veil_installed_find("locale", "po");
    bindtextdomain(GETTEXT_PACKAGE, translations != NULL ? translations : VEIL_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);

    /* Exceeding a file-size limit then fails the write instead of killing the process. */
    signal(SIGXFSZ, SIG_IGN);

    if (sodium_init() < 0)
        g_error("libsodium could not start");

    /* Result bits change with OpenBLAS's thread count, so jobs do their own parallel work. */
    openblas_set_num_threads(1);
}
