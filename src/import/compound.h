/* Microsoft's compound file ([MS-CFB]): named streams, each a chain of sectors. */
#pragma once

#include <glib.h>

gboolean veil_compound_is_compound(GBytes *bytes);

/* A copy of the stream with this ASCII name at the top of the file, never larger than the file.
 * NULL if there is none, and then `is_damaged` tells whether the file was at fault. */
GBytes *veil_compound_read_stream(GBytes *bytes, const char *name, gboolean *is_damaged);

static inline guint16 veil_read_16(const guint8 *at)
{
    return at[0] | at[1] << 8;
}

static inline guint32 veil_read_32(const guint8 *at)
{
    return veil_read_16(at) | (guint32)veil_read_16(at + 2) << 16;
}
