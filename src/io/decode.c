#include "io/decode.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "io/bytes.h"

#include <uchardet.h>

enum {
    SAMPLE_SIZE = 1 << 16,
    DECLARATION_SIZE = 200,
    END_OF_FILE_MARK = 0x1A, /* written by DOS programs */
};

typedef struct {
    const char *bytes;
    gsize length;
    const char *meaning;
} Signature;

// clang-format off
#define SIGNATURE(bytes, meaning) {bytes, sizeof bytes - 1, meaning}
// clang-format on

static const Signature byte_order_marks[] = {
    SIGNATURE("\xFF\xFE\0\0", "UTF-32LE"), SIGNATURE("\0\0\xFE\xFF", "UTF-32BE"),
    SIGNATURE("\xFF\xFE", "UTF-16LE"),     SIGNATURE("\xFE\xFF", "UTF-16BE"),
    SIGNATURE("\xEF\xBB\xBF", "UTF-8"),    {0},
};

static const Signature other_formats[] = {
    SIGNATURE("\xD0\xCF\x11\xE0", N_("an Excel workbook (xls)")),
    SIGNATURE("PK\3\4", N_("a workbook (xlsx, ods) or a zip archive")),
    SIGNATURE("\x09\0\4\0", N_("a worksheet of Excel 4 or older")),
    SIGNATURE("\x09\2\6\0", N_("a worksheet of Excel 4 or older")),
    SIGNATURE("\x09\4\6\0", N_("a worksheet of Excel 4 or older")),
    SIGNATURE("PAR1\x15", N_("a Parquet file")),
    SIGNATURE("RDX2\n", N_("a file of R data")),
    SIGNATURE("RDX3\n", N_("a file of R data")),
    SIGNATURE("X\n\0\0", N_("a file of R data")),
    SIGNATURE("MIME-Version:", N_("a web page")),
    SIGNATURE("%PDF-", N_("a PDF document")),
    {0},
};

static const Signature markup_formats[] = {
    SIGNATURE("<?xml", N_("an XML document")),
    SIGNATURE("<!DOCTYPE", N_("a web page")),
    SIGNATURE("<!doctype", N_("a web page")),
    SIGNATURE("<html", N_("a web page")),
    SIGNATURE("[{\"", N_("a JSON document")),
    SIGNATURE("{\"", N_("a JSON document")),
    SIGNATURE("{\n", N_("a JSON document")),
    SIGNATURE("[\n", N_("a JSON document")),
    {0},
};

static const char *match(const Signature *signature, const char *bytes, gsize length)
{
    for (; signature->bytes != NULL; signature++)
        if (length >= signature->length && memcmp(bytes, signature->bytes, signature->length) == 0)
            return signature->meaning;
    return NULL;
}

/* What a byte-order mark or an XML declaration names, or NULL. A declaration that can be read a
 * byte at a time is not in UTF-16, whatever it says. */
static char *get_stated_encoding(const char *bytes, gsize length)
{
    const char *marked = match(byte_order_marks, bytes, length);
    if (marked != NULL || length == 0)
        return g_strdup(marked);
    g_autofree char *opening = g_ascii_strup(bytes, (gssize)MIN(length, DECLARATION_SIZE));
    g_auto(GStrv) parts = g_regex_split_simple(
        "^<\\?XML\\s[^>]*ENCODING\\s*=\\s*[\"'](?!UTF-16)([A-Z0-9._-]+)", opening, G_REGEX_RAW, 0);
    return parts[0] != NULL ? g_strdup(parts[1]) : NULL;
}

static gboolean looks_binary(const char *bytes, gsize length)
{
    const gsize sampled = MIN(length, SAMPLE_SIZE);
    gsize controls = 0;
    for (gsize i = 0; i < sampled; i++)
        controls += (guchar)bytes[i] < ' ' && !g_ascii_isspace(bytes[i]);
    return controls > sampled / 20;
}

static guint count_lines(const char *text, gsize length)
{
    guint lines = 1;
    for (gsize i = 0; i < length; i++)
        lines += text[i] == '\n' || (text[i] == '\r' && (i + 1 == length || text[i + 1] != '\n'));
    return lines;
}

static gboolean check_is_text(const char *bytes, gsize length, const char *name, GError **error)
{
    if (length == 0)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("“%s” is empty. Choose a table with one row for each patient."), name);
    if (looks_binary(bytes, length))
        return veil_fail(
            error, VEIL_ERROR_INPUT,
            _("“%s” is a binary file, not a table of text. Open it in the program that "
              "made it and save as CSV. If it is text in UTF-16, name its encoding (--encoding)."),
            name);
    const char *zero = memchr(bytes, '\0', length);
    return zero == NULL ||
           veil_fail(
               error, VEIL_ERROR_INPUT,
               _("Line %u of “%s” holds a zero byte, as a binary or damaged file does. Remove "
                 "it, or save the table again as CSV."),
               count_lines(bytes, zero - bytes), name);
}

/* A few accented names are too little for uchardet, which would turn “João” into “Jo„o”. So it is
 * believed only if there is a whole word in another script. */
char *veil_decode_guess_encoding(const char *bytes, gsize length, GPtrArray *notes)
{
    if (notes == NULL)
        return g_strdup("UTF-8");
    g_autofree char *sample = g_strndup(bytes, MIN(length, SAMPLE_SIZE));
    uchardet_t detector = uchardet_new();
    if (g_regex_match_simple("[\\x80-\\xFF]{3}", sample, G_REGEX_RAW, 0))
        uchardet_handle_data(detector, sample, strlen(sample));
    uchardet_data_end(detector);
    const char *named = uchardet_get_charset(detector);
    char *encoding = g_strdup(*named != '\0' ? named : "Windows-1252");
    uchardet_delete(detector);
    veil_add_note(notes,
                  _("The file is not UTF-8 and was read as %s. If names "
                    "look wrong, name its encoding (--encoding)."),
                  encoding);
    return encoding;
}

/* Gives the text up to the first fault, or NULL for an unknown encoding. */
static char *convert(const char *bytes, gsize length, const char *encoding, gsize *size,
                     gboolean *is_whole)
{
    gsize taken = 0;
    char *text =
        g_convert(length > 0 ? bytes : "", (gssize)length, "UTF-8", encoding, &taken, size, NULL);
    if (text == NULL && taken < length)
        text = convert(bytes, taken, encoding, size, is_whole);
    *is_whole = taken == length;
    return text;
}

char *veil_decode_string(const char *bytes, const char *name, const char *encoding, GError **error)
{
    gsize size = 0;
    gboolean is_whole = FALSE;
    g_autofree char *text = convert(bytes, strlen(bytes), encoding, &size, &is_whole);
    if (text != NULL && is_whole && g_utf8_validate_len(text, size, NULL))
        return g_steal_pointer(&text);
    veil_decode_refuse(name, error);
    return NULL;
}

gboolean veil_decode_refuse(const char *name, GError **error)
{
    return veil_fail(error, VEIL_ERROR_INPUT,
                     _("The text in “%s” is not in the encoding that was expected. Name the "
                       "right one, such as UTF-8 or Windows-1252 (--encoding)."),
                     name);
}

static GBytes *convert_file(GBytes *bytes, const char *name, const char *encoding, GError **error)
{
    gsize length = 0;
    const char *start = g_bytes_get_data(bytes, &length);
    if (g_str_equal(encoding, "UTF-8") && g_utf8_validate_len(start, length, NULL))
        return g_bytes_ref(bytes);
    /* A byte may become three, in a buffer that grows by doubling. */
    if (!veil_check_memory(4.0 * (double)length, _("Reading this table"), error))
        return NULL;
    gboolean is_whole = FALSE;
    g_autofree char *text = convert(start, length, encoding, &length, &is_whole);
    if (text == NULL) {
        return veil_fail_null(error, VEIL_ERROR_SETTING,
                              _("“%s” is not a known encoding. Try UTF-8, UTF-16 or Windows-1252."),
                              encoding);
    }
    /* iconv lets through numbers beyond the last character. Zero bytes have their own refusal. */
    const char *end = NULL;
    if (!g_utf8_validate(text, -1, &end) || (!is_whole && end == text + length))
        return veil_fail_null(error, VEIL_ERROR_INPUT,
                              _("Line %u of “%s” is not %s text. Name the file’s encoding with "
                                "--encoding, or save it as UTF-8."),
                              count_lines(text, end - text), name, encoding);
    return veil_bytes_check_limit(length, name, error)
               ? g_bytes_new_take(g_steal_pointer(&text), length)
               : NULL;
}

static GBytes *strip_marks(GBytes *bytes)
{
    gsize end = 0;
    const char *text = g_bytes_get_data(bytes, &end);
    gsize start = 0;
    while (end - start >= 3 && memcmp(text + start, "\xEF\xBB\xBF", 3) == 0)
        start += 3;
    if (end > start && text[end - 1] == END_OF_FILE_MARK)
        end--;
    return g_bytes_new_from_bytes(bytes, start, end - start);
}

static gboolean check_format(const Signature *refused, GBytes *bytes, const char *name,
                             GError **error)
{
    const char *format = match(refused, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return format == NULL ||
           veil_fail(error, VEIL_ERROR_INPUT,
                     _("“%s” is %s, not a table of text. Open it in the program that made it and "
                       "save as CSV."),
                     name, _(format));
}

gboolean veil_decode_check_plain(GBytes *text, const char *name, GError **error)
{
    return check_format(markup_formats, text, name, error);
}

GBytes *veil_decode_text(GBytes *bytes, const char *name, const char *encoding, char **used,
                         GPtrArray *notes, VeilJob *job, GError **error)
{
    gsize length = 0;
    const char *start = g_bytes_get_data(bytes, &length);
    if (!check_format(other_formats, bytes, name, error) || !veil_job_check(job, error))
        return NULL;
    *used = encoding != NULL ? g_strdup(encoding) : get_stated_encoding(start, length);
    if (*used == NULL && !check_is_text(start, length, name, error))
        return NULL;
    const char *fault = NULL;
    if (*used == NULL)
        *used = g_utf8_validate_len(start, length, &fault)
                    ? g_strdup("UTF-8")
                    : veil_decode_guess_encoding(fault, length - (fault - start), notes);
    g_autoptr(GBytes) converted = convert_file(bytes, name, *used, error);
    if (converted == NULL)
        return NULL;
    g_autoptr(GBytes) text = strip_marks(converted);
    start = g_bytes_get_data(text, &length);
    return check_is_text(start, length, name, error) ? g_steal_pointer(&text) : NULL;
}
