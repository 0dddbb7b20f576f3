/* From bytes to text. */
#pragma once

#include "base/job.h"

/* Valid UTF-8 with no byte-order mark and no zero byte, not even at its end. Refuses what is not
 * text. A NULL `encoding` is guessed; a guess that may be wrong adds a sentence to `notes`. */
GBytes *veil_decode_text(GBytes *bytes, const char *name, const char *encoding, GPtrArray *notes,
                         VeilJob *job, GError **error);

/* The same, but lets markup through, and names the encoding in `used`, which the caller frees even
 * on failure. */
GBytes *veil_decode_and_tell(GBytes *bytes, const char *name, const char *encoding, char **used,
                             GPtrArray *notes, VeilJob *job, GError **error);

/* Refuses XML, web pages and JSON. */
gboolean veil_decode_check_plain(GBytes *text, const char *name, GError **error);

/* The encoding that a byte-order mark names, or else UTF-8. */
const char *veil_decode_get_marked_encoding(GBytes *bytes);
