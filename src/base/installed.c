#include "base/installed.h"

#include "base/system.h"

char *veil_installed_find(const char *shared, const char *built)
{
    g_autofree char *program = veil_system_dup_program_path();
    if (program == NULL)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *build = g_canonicalize_filename("../..", folder);
    g_autofree char *share = g_canonicalize_filename("../share", folder);
    g_autofree char *mark = g_build_filename(build, "meson-info", NULL);

    const gboolean is_installed = g_file_test(share, G_FILE_TEST_IS_DIR);
    if (!is_installed && !g_file_test(mark, G_FILE_TEST_IS_DIR))
        return NULL;
    g_autofree char *path =
        is_installed ? g_build_filename(share, shared, NULL) : g_build_filename(build, built, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}
