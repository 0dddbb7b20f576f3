/* From a path to the bytes of a table. `name` is the file's name in messages. */
#pragma once

#include "base/job.h"

/* All of a file or a pipe. */
GBytes *veil_bytes_read(const char *path, VeilJob *job, GError **error);

/* The contents of gzipped bytes; any others are returned as they are, with a new reference. */
GBytes *veil_bytes_unpack(GBytes *bytes, const char *name, VeilJob *job, GError **error);

/* Refuses a size past the input limit, or one that free memory could not hold. */
gboolean veil_bytes_check_size(guint64 size, const char *name, GError **error);

/* The limit alone, for contents that are never held whole. */
gboolean veil_bytes_check_limit(guint64 size, const char *name, GError **error);
