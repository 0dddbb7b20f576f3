#include "io/bytes.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16,
    /* Anything larger is measured before room is made for it. */
    TRUSTED_SIZE = 64 << 20,
};

gboolean veil_bytes_check_limit(guint64 size, const char *name, GError **error)
{
    return size <= VEIL_MAX_INPUT_BYTES ||
           veil_fail(error, VEIL_ERROR_LIMIT,
                     _("“%s” holds more than 2 GiB of data, which is the limit. Save fewer rows "
                       "or columns."),
                     name);
}

gboolean veil_bytes_check_size(guint64 size, const char *name, GError **error)
{
    /* A growing buffer doubles. */
    return veil_bytes_check_limit(size, name, error) &&
           veil_check_memory(2.0 * (double)size, _("Reading this table"), error);
}

static gboolean refuse_unreadable(const char *name, GError **error)
{
    const int code = errno;
    if (code == ENOENT)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("The file “%s” does not exist. Check its name and its folder."), name);
    return veil_fail(error, VEIL_ERROR_INPUT, _("Cannot read “%s”: %s."), name, g_strerror(code));
}

static GBytes *read_descriptor(int descriptor, const char *name, VeilJob *job, GError **error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        refuse_unreadable(name, error);
        return NULL;
    }
    if (S_ISDIR(status.st_mode))
        return veil_fail_null(
            error, VEIL_ERROR_INPUT,
            _("“%s” is a folder (directory), not a table. Choose a file inside it."), name);
    if (!veil_bytes_check_size(status.st_size, name, error))
        return NULL;

    g_autoptr(GString) contents = g_string_sized_new(status.st_size);
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    while (veil_job_check(job, error)) {
        const ssize_t count = read(descriptor, chunk, CHUNK_SIZE);
        if (count == 0)
            return g_string_free_to_bytes(g_steal_pointer(&contents));
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0) {
            refuse_unreadable(name, error);
            break;
        }
        const gsize size = contents->len + count;
        if (size >= contents->allocated_len && !veil_bytes_check_size(size, name, error))
            break;
        g_string_append_len(contents, chunk, count);
    }
    return NULL;
}

GBytes *veil_bytes_read(const char *path, VeilJob *job, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        refuse_unreadable(name, error);
        return NULL;
    }
    GBytes *bytes = read_descriptor(descriptor, name, job, error);
    close(descriptor);
    return bytes;
}

static gboolean is_gzip(const guint8 *bytes, gsize length)
{
    return length >= 2 && bytes[0] == 0x1F && bytes[1] == 0x8B;
}

/* There is no need to find the end of something that is already too large to hold. */
static gboolean check_expansion(guint64 size, double free_bytes, const char *name, GError **error)
{
    if (size <= TRUSTED_SIZE || 2.0 * (double)size <= free_bytes)
        return veil_bytes_check_limit(size, name, error);
    g_autofree char *shown = g_format_size_full(size, G_FORMAT_SIZE_IEC_UNITS);
    return veil_fail(error, VEIL_ERROR_LIMIT,
                     _("“%s” expands to more than %s, which is all that the free memory can take "
                       "(the limit is 2 GiB at most). Save fewer rows or columns."),
                     name, shown);
}

/* Measures the contents, and keeps as much of them as fits in `room` bytes. */
static gboolean inflate_members(GBytes *packed, const char *name, gsize room, GString *contents,
                                guint64 *size, VeilJob *job, GError **error)
{
    gsize left = 0;
    const guint8 *input = g_bytes_get_data(packed, &left);
    g_autoptr(GConverter) inflater =
        G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    g_string_truncate(contents, 0);
    *size = 0;
    const double free_bytes = veil_free_memory();
    while (veil_job_check(job, error) && check_expansion(*size, free_bytes, name, error)) {
        gsize taken = 0;
        gsize given = 0;
        const GConverterResult result =
            g_converter_convert(inflater, input, MIN(left, CHUNK_SIZE), chunk, CHUNK_SIZE,
                                G_CONVERTER_NO_FLAGS, &taken, &given, NULL);
        if (result == G_CONVERTER_ERROR)
            return veil_fail(error, VEIL_ERROR_INPUT,
                             _("“%s” is a damaged or incomplete gzip file. Copy it again."), name);
        input += taken;
        left -= taken;
        *size += given;
        if (*size <= room)
            g_string_append_len(contents, chunk, (gssize)given);
        if (result == G_CONVERTER_FINISHED && !is_gzip(input, left))
            return TRUE;
        if (result == G_CONVERTER_FINISHED)
            g_converter_reset(inflater);
    }
    return FALSE;
}

GBytes *veil_bytes_unpack(GBytes *bytes, const char *name, VeilJob *job, GError **error)
{
    if (!is_gzip(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
        return g_bytes_ref(bytes);
    g_autoptr(GString) contents = g_string_new(NULL);
    guint64 size = 0;
    if (!inflate_members(bytes, name, TRUSTED_SIZE, contents, &size, job, error))
        return NULL;
    if (size > TRUSTED_SIZE && !(veil_bytes_check_size(size, name, error) &&
                                 inflate_members(bytes, name, size, contents, &size, job, error)))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&contents));
}
