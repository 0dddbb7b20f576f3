/* Weka's ARFF: rows of text, dense or sparse, under a preamble that declares the columns. */
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "import/readers.h"
#include "io/bytes.h"
#include "table/table.h"

enum {
    CHECK_LINES = 256,
};

typedef struct {
    gboolean is_numeric;
    guint32 omitted; /* the start of what a sparse row leaves unsaid: zero, or the first value */
} Attribute;

typedef struct {
    const char *next;
    const char *end;
    guint32 number; /* of the line last read */
    GString *line;
} Lines;

typedef struct {
    const char *name;
    Lines lines;
    VeilGrid *grid;
    GArray *attributes;
    GString *word;
} Reader;

static Lines start_lines(GBytes *text, GString *line)
{
    const char *start = g_bytes_get_data(text, NULL);
    return (Lines){.next = start, .end = start + g_bytes_get_size(text), .line = line};
}

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t");
}

/* The next line that is neither blank nor a comment; NULL at the end. */
static const char *next_line(Lines *lines)
{
    while (lines->next < lines->end) {
        const char *start = lines->next;
        const char *at = start;
        while (at < lines->end && *at != '\n' && *at != '\r')
            at++;
        const gboolean is_pair = lines->end - at >= 2 && at[0] == '\r' && at[1] == '\n';
        lines->next = at + (at < lines->end) + is_pair;
        lines->number++;
        g_string_append_len(g_string_truncate(lines->line, 0), start, at - start);
        const char *line = skip_spaces(lines->line->str);
        if (*line != '\0' && *line != '%')
            return line;
    }
    return NULL;
}

static gboolean skip_keyword(const char **at, const char *keyword)
{
    const size_t length = strlen(keyword);
    if (g_ascii_strncasecmp(*at, keyword, length) != 0 || strchr(" \t%", (*at)[length]) == NULL)
        return FALSE;
    *at = skip_spaces(*at + length);
    return TRUE;
}

gboolean veil_arff_is_arff(GBytes *text)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Lines lines = start_lines(text, buffer);
    const char *line = next_line(&lines);
    return line != NULL && (skip_keyword(&line, "@relation") || skip_keyword(&line, "@attribute"));
}

/* Reads a quoted word, or one that ends before any of `ends`. FALSE if a quote is left open. */
static gboolean read_word(const char **cursor, const char *ends, GString *word)
{
    const char *at = skip_spaces(*cursor);
    g_string_truncate(word, 0);
    if (*at != '\'' && *at != '"') {
        const size_t length = strcspn(at, ends);
        g_string_append_len(word, at, (gssize)length);
        g_string_truncate(word, strlen(g_strchomp(word->str)));
        *cursor = skip_spaces(at + length);
        return TRUE;
    }
    for (const char quote = *at++; *at != quote; at++) {
        const gboolean is_escape = *at == '\\';
        at += is_escape;
        if (*at == '\0')
            return FALSE;
        g_string_append_c(word, is_escape && strchr("nrt", *at) != NULL ? ' ' : *at);
    }
    *cursor = skip_spaces(at + 1);
    return TRUE;
}

static gboolean read_nominal_values(Reader *reader, const char *at, VeilDeclaredColumn *declared,
                                    Attribute *attribute)
{
    const char *ends = strchr(at, ',') != NULL ? ",}" : " \t}";
    declared->type = VEIL_COLUMN_CATEGORY;
    for (gboolean is_first = TRUE; *at != '}'; is_first = FALSE) {
        if (*at == '\0' || !read_word(&at, ends, reader->word))
            return FALSE;
        if (is_first)
            attribute->omitted =
                veil_grid_store_text(reader->grid, reader->word->str, reader->word->len);
        if (reader->word->len > 0 && !g_str_equal(reader->word->str, "?") &&
            g_hash_table_add(declared->values, g_strdup(reader->word->str)))
            g_ptr_array_add(declared->categories, g_strdup(reader->word->str));
        at += *at == ',';
    }
    return TRUE;
}

static gboolean read_attribute(Reader *reader, const char *at)
{
    if (!read_word(&at, " \t{", reader->word))
        return FALSE;
    const guint32 name = veil_grid_store_text(reader->grid, reader->word->str, reader->word->len);
    veil_grid_add_stored(reader->grid, name);
    VeilDeclaredColumn *declared = veil_grid_declare_column(reader->grid);
    Attribute attribute = {0};
    if (*at == '{') {
        if (!read_nominal_values(reader, at + 1, declared, &attribute))
            return FALSE;
    } else if (skip_keyword(&at, "date")) {
        declared->type = VEIL_COLUMN_TEXT;
    } else if (skip_keyword(&at, "relational")) {
        return FALSE;
    } else if (!skip_keyword(&at, "string")) {
        declared->holds_numbers = TRUE;
        attribute = (Attribute){TRUE, veil_grid_store_number(reader->grid, 0)};
    }
    g_array_append_val(reader->attributes, attribute);
    return name != 0;
}

static gboolean read_preamble(Reader *reader, GError **error)
{
    for (const char *line = NULL; (line = next_line(&reader->lines)) != NULL;) {
        if (skip_keyword(&line, "@data") && reader->attributes->len > 0) {
            veil_grid_end_row(reader->grid, 0);
            return TRUE;
        }
        if (skip_keyword(&line, "@attribute") ? !read_attribute(reader, line) : *line != '@')
            break;
        if (reader->attributes->len % VEIL_GRID_SPARE == 1 &&
            !veil_check_table_size(0, reader->attributes->len, 0, reader->name, error))
            return FALSE;
    }
    return veil_fail(error, VEIL_ERROR_INPUT,
                     _("The ARFF preamble of “%s” cannot be read at line %u. It needs a line for "
                       "each numeric, nominal, string or date attribute, and then “@data”."),
                     reader->name, reader->lines.number);
}

static guint32 store_word(const Reader *reader, guint32 column)
{
    const GString *word = reader->word;
    double value = 0;
    /* 007 stays as it was typed. */
    if (g_array_index(reader->attributes, Attribute, column).is_numeric &&
        !(word->str[0] == '0' && g_ascii_isdigit(word->str[1])) &&
        veil_number_parse(word->str, &value))
        return veil_grid_store_number(reader->grid, value);
    return veil_grid_store_text(reader->grid, word->str, word->len);
}

/* A weight in braces, or a comment, may follow a row's values. */
static gboolean is_row_end(const char *at)
{
    at = skip_spaces(at + (*at == ','));
    return *at == '\0' || *at == '%' || *at == '{';
}

static gboolean read_dense_row(Reader *reader, const char *at, guint32 *starts)
{
    const char *ends = strchr(at, ',') != NULL ? ",%" : " \t%";
    for (guint32 column = 0; column < reader->attributes->len; column++) {
        if (column > 0 && (*at == '\0' || *at == '%'))
            return FALSE;
        at += column > 0 && *at == ',';
        if (!read_word(&at, ends, reader->word))
            return FALSE;
        starts[column] = store_word(reader, column);
    }
    return is_row_end(at);
}

static gboolean read_sparse_row(Reader *reader, const char *at, guint32 *starts)
{
    for (guint32 column = 0; column < reader->attributes->len; column++)
        starts[column] = g_array_index(reader->attributes, Attribute, column).omitted;
    for (at = skip_spaces(at); *at != '}'; at = skip_spaces(at + (*at == ','))) {
        if (!g_ascii_isdigit(*at))
            return FALSE;
        const guint64 column = g_ascii_strtoull(at, (char **)&at, 10);
        if (column >= reader->attributes->len || !read_word(&at, ",}", reader->word))
            return FALSE;
        starts[column] = store_word(reader, column);
    }
    return is_row_end(skip_spaces(at + 1));
}

/* A few bytes may stand for a whole sparse row, so the rows are counted first. */
static gboolean check_size(const Reader *reader, VeilJob *job, GError **error)
{
    Lines lines = reader->lines;
    guint64 rows = 0;
    while (next_line(&lines) != NULL)
        if (rows++ % CHECK_LINES == 0 && !veil_job_check(job, error))
            return FALSE;
    veil_job_begin_stage(job, _("Reading the table"), (double)rows);
    return veil_check_table_size(rows, reader->attributes->len, lines.end - reader->lines.next,
                                 reader->name, error);
}

static gboolean read_rows(Reader *reader, VeilJob *job, GError **error)
{
    const guint count = reader->attributes->len;
    g_autofree guint32 *starts = g_new(guint32, count);
    for (const char *line = NULL; (line = next_line(&reader->lines)) != NULL;) {
        if (!(*line == '{' ? read_sparse_row(reader, line + 1, starts)
                           : read_dense_row(reader, line, starts)))
            return veil_fail(error, VEIL_ERROR_INPUT,
                             ngettext("Line %u of “%s” does not fit the %u attribute that is "
                                      "declared. Look there for a missing or extra comma or quote.",
                                      "Line %u of “%s” does not fit the %u attributes that are "
                                      "declared. Look there for a missing or extra comma or quote.",
                                      count),
                             reader->lines.number, reader->name, count);
        g_array_append_vals(reader->grid->starts, starts, count);
        veil_grid_end_row(reader->grid, reader->lines.number);
        veil_job_advance(job, 1);
        if (!veil_job_check(job, error) ||
            !veil_bytes_check_limit(reader->grid->text->len, reader->name, error))
            return FALSE;
    }
    return TRUE;
}

VeilGrid *veil_arff_read(GBytes *text, const char *name, VeilJob *job, GError **error)
{
    g_autoptr(VeilGrid) grid = veil_grid_new();
    g_autoptr(GArray) attributes = g_array_new(FALSE, FALSE, sizeof(Attribute));
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    Reader reader = {name, start_lines(text, line), grid, attributes, word};
    if (!read_preamble(&reader, error) || !check_size(&reader, job, error) ||
        !read_rows(&reader, job, error))
        return NULL;
    return g_steal_pointer(&grid);
}
