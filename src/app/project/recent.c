#include "app/project/recent.h"

#include "base/file.h"
#include "project/project.h"

#define GROUP "Recent"

enum {
    VERSION = 1,
    MAX_RECENT = 5
};

static char *dup_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "graphveil", "recent.ini", NULL);
}

/* Empty if there is none. NULL if a newer Graphveil wrote it, so that it is left alone. */
static GKeyFile *load(void)
{
    g_autofree char *path = dup_path();
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    return g_key_file_get_integer(file, GROUP, "version", NULL) <= VERSION ? g_steal_pointer(&file)
                                                                           : NULL;
}

/* The paths are stored as URIs, because a path need not be UTF-8. */
static GStrv dup_addresses(GKeyFile *file)
{
    GStrv addresses =
        file != NULL ? g_key_file_get_string_list(file, GROUP, "projects", NULL, NULL) : NULL;
    return addresses != NULL ? addresses : g_new0(char *, 1);
}

GStrv veil_recent_list(void)
{
    g_autoptr(GKeyFile) file = load();
    g_auto(GStrv) addresses = dup_addresses(file);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < MAX_RECENT && addresses[i] != NULL; i++) {
        g_autofree char *path = g_filename_from_uri(addresses[i], NULL, NULL);
        if (path != NULL)
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static void rewrite(const char *project, gboolean is_listed)
{
    g_autoptr(GKeyFile) file = load();
    g_autofree char *absolute = g_canonicalize_filename(project, NULL);
    g_autofree char *address = g_filename_to_uri(absolute, NULL, NULL);
    if (file == NULL || address == NULL)
        return;
    g_auto(GStrv) earlier = dup_addresses(file);
    const char *kept[MAX_RECENT] = {address};
    gsize count = is_listed ? 1 : 0;
    for (char **other = earlier; *other != NULL && count < MAX_RECENT; other++)
        if (!g_str_equal(*other, address))
            kept[count++] = *other;
    g_key_file_set_integer(file, GROUP, "version", VERSION);
    g_key_file_set_string_list(file, GROUP, "projects", kept, count);

    g_autofree char *path = dup_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
    if (g_mkdir_with_parents(folder, 0700) == 0)
        veil_file_write(path, text, strlen(text), VEIL_FILE_PATIENT_DATA, NULL);
}

void veil_recent_add(const char *path)
{
    rewrite(path, TRUE);
}

void veil_recent_remove(const char *path)
{
    rewrite(path, FALSE);
}

char *veil_recent_name(const char *path)
{
    char *name = g_filename_display_basename(path);
    if (veil_file_has_suffix(name, VEIL_PROJECT_SUFFIX) && name[0] != '.')
        name[strlen(name) - strlen(VEIL_PROJECT_SUFFIX)] = '\0';
    return name;
}
