#pragma once

#include <glib.h>

typedef enum {
    VEIL_FILE_ORDINARY,
    VEIL_FILE_PATIENT_DATA, /* readable by its owner alone */
} VeilFileKind;

/* Writes beside `path` and renames, so that a crash or a full disk leaves the old file whole. */
gboolean veil_file_write(const char *path, const void *bytes, gsize length, VeilFileKind kind,
                         GError **error);

/* Refuses a path that cannot be written, or a write-protected file. Every write checks this. For a
 * path that the user gives, see base/replace.h. */
gboolean veil_file_check_writable(const char *path, GError **error);

/* A pipe or a device, such as /dev/stdout, which is written to and never replaced. */
gboolean veil_file_is_stream(const char *path);

/* Sets the error for `code`, an errno, and returns FALSE. */
gboolean veil_file_fail_to_write(const char *path, int code, GError **error);

/* Whether both paths lead to one file that exists. */
gboolean veil_file_is_same(const char *one, const char *other);

/* The same for files that are yet to be written. */
gboolean veil_file_would_be_same(const char *one, const char *other);

/* Whether `path` ends in `suffix` (such as ".png"), in any case. */
gboolean veil_file_has_suffix(const char *path, const char *suffix);
