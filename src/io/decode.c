#include "io/decode.h"

#include "base/error.h"
#include "base/i18n.h"
#include "io/bytes.h"

#include <errno.h>
#include <uchardet.h>

enum {
    SAMPLE_SIZE = 1 << 16,
    CHUNK_SIZE = 1 << 20,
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
    SIGNATURE("\xFF\xFE\0\0", "UTF-32LE"),
    SIGNATURE("\0\0\xFE\xFF", "UTF-32BE"),
    SIGNATURE("\xFF\xFE", "UTF-16LE"),
    SIGNATURE("\xFE\xFF", "UTF-16BE"),
    {0},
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

/* Digits and separators give UTF-16 a zero in every other byte. */
static const char *find_wide_encoding(const char *bytes, gsize length)
{
    const char *marked = match(byte_order_marks, bytes, length);
    if (marked != NULL)
        return marked;
    length = MIN(length, SAMPLE_SIZE);
    gsize zeros[2] = {0, 0};
    for (gsize i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == '\0';
    if (MAX(zeros[0], zeros[1]) <= length / 4 || MIN(zeros[0], zeros[1]) > length / 50)
        return NULL;
    return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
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
              "made it and save as CSV."),
            name);
    const char *zero = memchr(bytes, '\0', length);
    return zero == NULL ||
           veil_fail(
               error, VEIL_ERROR_INPUT,
               _("Line %u of “%s” holds a zero byte, as a binary or damaged file does. Remove "
                 "it, or save the table again as CSV."),
               count_lines(bytes, zero - bytes), name);
}

/* In Latin scripts most accented letters stand alone; in the others whole words are not ASCII.
 * The detector is trusted only with the latter, since a table gives it too few words to tell one
 * Latin code page from another. */
static char *guess_encoding(const char *bytes, gsize length)
{
    g_autoptr(GString) sample = g_string_new(NULL);
    gsize foreign = 0;
    gsize in_runs = 0;
    gsize run = 0;
    for (gsize i = 0; i < length && sample->len < SAMPLE_SIZE; i++) {
        const gboolean is_foreign = (guchar)bytes[i] >= 0x80;
        if (is_foreign || run > 0)
            g_string_append_c(sample, bytes[i]);
        run = is_foreign ? run + 1 : 0;
        foreign += is_foreign;
        in_runs += run > 2;
    }
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, sample->str, sample->len);
    uchardet_data_end(detector);
    const char *guess = uchardet_get_charset(detector);
    char *encoding = g_strdup(in_runs * 5 > foreign && guess[0] != '\0' ? guess : "Windows-1252");
    uchardet_delete(detector);
    return encoding;
}

/* iconv lets through numbers beyond the last character. Zero bytes have a refusal of their own. */
static gsize measure_valid(const char *text, gsize length)
{
    const char *end = text;
    while (!g_utf8_validate_len(end, length - (end - text), &end) && *end == '\0')
        end++;
    return end - text;
}

static gboolean run_converter(GIConv converter, GBytes *bytes, const char *name,
                              const char *encoding, GString *text, VeilJob *job, GError **error)
{
    gsize left = 0;
    char *input = (char *)g_bytes_get_data(bytes, &left);
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    while (left > 0) {
        char *output = chunk;
        gsize room = CHUNK_SIZE;
        const gboolean failed =
            g_iconv(converter, &input, &left, &output, &room) == (gsize)-1 && errno != E2BIG;
        if (!veil_job_check(job, error) ||
            !veil_bytes_check_size(text->len + (output - chunk), name, error))
            return FALSE;
        const gsize valid = measure_valid(chunk, output - chunk);
        g_string_append_len(text, chunk, (gssize)valid);
        if (failed || chunk + valid < output)
            return veil_fail(error, VEIL_ERROR_INPUT,
                             _("Line %u of “%s” is not %s text. Name the file’s encoding with "
                               "--encoding, or save it as UTF-8."),
                             count_lines(text->str, text->len), name, encoding);
    }
    return TRUE;
}

static GBytes *convert(GBytes *bytes, const char *name, const char *encoding, VeilJob *job,
                       GError **error)
{
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if (converter == (GIConv)-1) {
        g_autofree char *valid = g_utf8_make_valid(encoding, -1);
        veil_fail(error, VEIL_ERROR_SETTING,
                  _("“%s” is not a known encoding. Try UTF-8, UTF-16 or Windows-1252."), valid);
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    const gboolean converted = run_converter(converter, bytes, name, encoding, text, job, error);
    g_iconv_close(converter);
    return converted ? g_string_free_to_bytes(g_steal_pointer(&text)) : NULL;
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

const char *veil_decode_get_marked_encoding(GBytes *bytes)
{
    const char *marked =
        match(byte_order_marks, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return marked != NULL ? marked : "UTF-8";
}

gboolean veil_decode_check_plain(GBytes *text, const char *name, GError **error)
{
    return check_format(markup_formats, text, name, error);
}

GBytes *veil_decode_and_tell(GBytes *bytes, const char *name, const char *encoding, char **used,
                             GPtrArray *notes, VeilJob *job, GError **error)
{
    gsize length = 0;
    const char *start = g_bytes_get_data(bytes, &length);
    if (!check_format(other_formats, bytes, name, error))
        return NULL;
    if (encoding == NULL)
        encoding = find_wide_encoding(start, length);
    g_autoptr(GBytes) converted =
        encoding != NULL ? convert(bytes, name, encoding, job, error) : g_bytes_ref(bytes);
    if (converted == NULL)
        return NULL;

    g_autoptr(GBytes) text = strip_marks(converted);
    start = g_bytes_get_data(text, &length);
    if (!check_is_text(start, length, name, error))
        return NULL;
    if (g_utf8_validate_len(start, length, NULL)) {
        *used = g_strdup(encoding != NULL ? encoding : "UTF-8");
        return g_steal_pointer(&text);
    }

    const char *guess = *used = guess_encoding(start, length);
    GBytes *guessed = convert(text, name, guess, job, error);
    if (guessed != NULL)
        g_ptr_array_add(notes,
                        g_strdup_printf(_("The file is not UTF-8 and was read as %s. If names "
                                          "look wrong, name its encoding (--encoding)."),
                                        guess));
    return guessed;
}

GBytes *veil_decode_text(GBytes *bytes, const char *name, const char *encoding, GPtrArray *notes,
                         VeilJob *job, GError **error)
{
    g_autofree char *used = NULL;
    return veil_decode_check_plain(bytes, name, error)
               ? veil_decode_and_tell(bytes, name, encoding, &used, notes, job, error)
               : NULL;
}
