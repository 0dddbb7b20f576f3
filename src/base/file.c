#include "base/file.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

gboolean veil_file_fail_to_write(const char *path, int code, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    return veil_fail(error, VEIL_ERROR_OUTPUT, _("Cannot write “%s”: %s."), name, g_strerror(code));
}

gboolean veil_file_is_stream(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

/* Closes `descriptor`. Returns 0 or an errno. */
static int write_and_close(int descriptor, const char *bytes, gsize length, gboolean sync)
{
    int code = 0;
    while (length > 0 && code == 0) {
        const ssize_t written = write(descriptor, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (gsize)written;
        } else if (errno != EINTR) {
            code = errno;
        }
    }
    if (code == 0 && sync && fsync(descriptor) != 0)
        code = errno;
    if (close(descriptor) != 0 && code == 0)
        code = errno;
    return code;
}

/* g_file_set_contents_full() would keep an old file's wider mode, and replace a link. */
static int replace(const char *path, const char *bytes, gsize length, VeilFileKind kind)
{
    g_autofree char *resolved = realpath(path, NULL);
    const char *target = resolved != NULL ? resolved : path;
    g_autofree char *beside = g_strconcat(target, ".XXXXXX", NULL);
    GStatBuf old;
    const int old_mode = g_stat(target, &old) == 0 ? (int)(old.st_mode & 0666) : 0666;
    const int mode = kind == VEIL_FILE_PATIENT_DATA ? 0600 : old_mode;
    const int descriptor = veil_unfinished_make_file(beside, O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0)
        return errno;
    int code = write_and_close(descriptor, bytes, length, TRUE);
    if (code == 0 && !veil_unfinished_commit(beside, target))
        code = errno;
    if (code != 0)
        veil_unfinished_discard(beside);
    return code;
}

gboolean veil_file_write(const char *path, const void *bytes, gsize length, VeilFileKind kind,
                         GError **error)
{
    if (!veil_file_check_writable(path, error))
        return FALSE;
    int code = 0;
    if (veil_file_is_stream(path)) {
        const int descriptor = g_open(path, O_WRONLY | O_CLOEXEC, 0);
        code = descriptor < 0 ? errno : write_and_close(descriptor, bytes, length, FALSE);
    } else {
        code = replace(path, bytes, length, kind);
    }
    return code == 0 || veil_file_fail_to_write(path, code, error);
}

gboolean veil_file_check_writable(const char *path, GError **error)
{
    GStatBuf status;
    const gboolean exists = g_stat(path, &status) == 0;
    if (!exists && (errno != ENOENT || *path == '\0'))
        return veil_file_fail_to_write(path, errno, error);
    if (exists && S_ISDIR(status.st_mode))
        return veil_file_fail_to_write(path, EISDIR, error);
    if (veil_file_is_stream(path))
        return g_access(path, W_OK) == 0 || veil_file_fail_to_write(path, errno, error);

    /* Checks the mode bit: rename() ignores it, and access() allows root everything. */
    if (exists && ((status.st_mode & S_IWUSR) == 0 || g_access(path, W_OK) != 0)) {
        g_autofree char *name = g_filename_display_name(path);
        return veil_fail(error, VEIL_ERROR_OUTPUT,
                         _("“%s” is write-protected (read-only). Choose another name."), name);
    }
    g_autofree char *resolved = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(resolved != NULL ? resolved : path);
    return g_access(folder, W_OK) == 0 || veil_file_fail_to_write(path, errno, error);
}

gboolean veil_file_is_same(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

gboolean veil_file_would_be_same(const char *one, const char *other)
{
    g_autofree char *one_name = g_path_get_basename(one);
    g_autofree char *other_name = g_path_get_basename(other);
    g_autofree char *one_folder = g_path_get_dirname(one);
    g_autofree char *other_folder = g_path_get_dirname(other);
    return veil_file_is_same(one, other) ||
           (g_str_equal(one_name, other_name) && veil_file_is_same(one_folder, other_folder));
}

gboolean veil_file_has_suffix(const char *path, const char *suffix)
{
    const size_t length = strlen(path);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length &&
           g_ascii_strcasecmp(path + length - suffix_length, suffix) == 0;
}
