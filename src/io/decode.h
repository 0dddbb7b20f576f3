/* From bytes to text. */
#pragma once

#include "base/job.h"

/* Valid UTF-8 with no byte-order mark and no zero byte, not even at its end. Refuses what is not
 * text. A NULL `encoding` is the one that the file states; or else UTF-8, if that fits; or else a
 * guess, as below. `used` names it, and the caller frees that even on failure. */
GBytes *veil_decode_text(GBytes *bytes, const char *name, const char *encoding, char **used,
                         GPtrArray *notes, VeilJob *job, GError **error);

/* Refuses XML, web pages and JSON. */
gboolean veil_decode_check_plain(GBytes *text, const char *name, GError **error);

/* For bytes that are not UTF-8. Adds a sentence that names the guess to `notes`. A strict reading
 * passes NULL for those, and gets UTF-8 whatever the bytes are. */
char *veil_decode_guess_encoding(const char *bytes, gsize length, GPtrArray *notes);

/* One string of the binary file `name`, as UTF-8. */
char *veil_decode_string(const char *bytes, const char *name, const char *encoding, GError **error);

/* Fails as that does, for a library that converts strings itself. */
gboolean veil_decode_refuse(const char *name, GError **error);
