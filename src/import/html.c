/* Web pages that hold tables, which many record systems save under the suffix of Excel. */
#include "base/error.h"
#include "base/i18n.h"
#include "import/readers.h"
#include "io/xml.h"

#include <libxml/HTMLparser.h>

enum {
    SAMPLE_SIZE = 1 << 18,
    MAX_SPAN = 1000,
};

typedef struct {
    VeilWorkbook *book;
    const char *at; /* what libxml2 has yet to read */
    const char *end;
    guint32 rows;
    VeilAddress address;
    guint32 column_span;
    GArray *free_from; /* guint32: for each column, the first row that no earlier cell spans */
    GString *text;
    gboolean is_in_cell;
    gboolean spans_rows;
} Reader;

gboolean veil_html_has_table(GBytes *text)
{
    g_autofree char *start =
        g_ascii_strdown(g_bytes_get_data(text, NULL), MIN(g_bytes_get_size(text), SAMPLE_SIZE));
    g_strchug(start);
    return start[0] == '<' && (g_ascii_isalpha(start[1]) || start[1] == '!' || start[1] == '?') &&
           strstr(start, "<table") != NULL && strstr(start, "<tr") != NULL;
}

static guint32 read_span(const xmlChar **attributes, const char *name)
{
    for (; attributes != NULL && attributes[0] != NULL; attributes += 2)
        if (g_str_equal(attributes[0], name) && attributes[1] != NULL)
            return CLAMP(g_ascii_strtoull((const char *)attributes[1], NULL, 10), 1, MAX_SPAN);
    return 1;
}

static void start_cell(Reader *reader, const xmlChar **attributes)
{
    GArray *free_from = reader->free_from;
    VeilAddress *address = &reader->address;
    while (address->column < free_from->len &&
           g_array_index(free_from, guint32, address->column) > address->row)
        address->column++;
    const guint32 end_row = address->row + read_span(attributes, "rowspan");
    reader->spans_rows |= end_row > address->row + 1;
    reader->column_span = read_span(attributes, "colspan");
    const guint32 end_column = MIN(address->column + reader->column_span, G_MAXUINT16);
    g_array_set_size(free_from, MAX(free_from->len, end_column));
    for (guint32 column = address->column; column < end_column; column++)
        g_array_index(free_from, guint32, column) = end_row;
    veil_workbook_merge(reader->book, (VeilMerge){*address, {end_row - 1, address->column}});
    g_string_truncate(reader->text, 0);
    reader->is_in_cell = TRUE;
}

static void end_cell(Reader *reader)
{
    if (!reader->is_in_cell)
        return;
    reader->is_in_cell = FALSE;
    g_autofree char *valid = g_utf8_make_valid(reader->text->str, (gssize)reader->text->len);
    veil_workbook_add_text(reader->book, reader->address, valid);
    reader->address.column = MIN(reader->address.column + reader->column_span, G_MAXUINT16);
}

static void on_text(void *data, const xmlChar *text, int length)
{
    Reader *reader = data;
    GString *kept = reader->text;
    for (int i = 0; i < length && reader->is_in_cell; i++) {
        if (!g_ascii_isspace(text[i]))
            g_string_append_c(kept, text[i]);
        else if (kept->len > 0 && kept->str[kept->len - 1] != ' ')
            g_string_append_c(kept, ' ');
    }
}

static gboolean is_cell(const xmlChar *name)
{
    return g_str_equal(name, "td") || g_str_equal(name, "th");
}

static void on_start(void *data, const xmlChar *name, const xmlChar **attributes)
{
    Reader *reader = data;
    if (is_cell(name)) {
        end_cell(reader);
        start_cell(reader, attributes);
    } else if (g_str_equal(name, "tr")) {
        end_cell(reader);
        reader->address = (VeilAddress){reader->rows++, 0};
    } else if (g_str_equal(name, "table")) {
        end_cell(reader);
        g_autofree char *title = g_strdup_printf("%u", reader->book->names->len + 1);
        veil_workbook_begin_sheet(reader->book, title, FALSE);
        reader->rows = 0;
        reader->address = (VeilAddress){0};
        g_array_set_size(reader->free_from, 0);
    } else if (g_str_equal(name, "br") || g_str_equal(name, "p")) {
        on_text(reader, (const xmlChar *)" ", 1);
    }
}

static void on_end(void *data, const xmlChar *name)
{
    if (is_cell(name))
        end_cell(data);
}

static void ignore_script(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const xmlChar *text,
                          G_GNUC_UNUSED int length)
{
}

/* After a failure the page seems to end. */
static int feed(void *data, char *buffer, int room)
{
    Reader *reader = data;
    const int count = veil_workbook_check(reader->book) ? MIN(room, reader->end - reader->at) : 0;
    memcpy(buffer, reader->at, count);
    reader->at += count;
    return count;
}

static guint32 count_row_tags(GBytes *text)
{
    g_autofree char *page =
        g_ascii_strdown(g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
    guint32 count = 0;
    for (const char *at = strstr(page, "<tr"); at != NULL; at = strstr(at + 1, "<tr"))
        count += !g_ascii_isalpha(at[strlen("<tr")]);
    return count;
}

/* Markup in one row could move the later ones into another table or column, or into a comment. */
static gboolean check_plain(const Reader *reader, GBytes *text)
{
    VeilWorkbook *book = reader->book;
    return (book->names->len == 1 && !reader->spans_rows && reader->rows == count_row_tags(text)) ||
           veil_fail(&book->error, VEIL_ERROR_INPUT,
                     _("“%s” is a web page with several tables, cells that span rows, or rows "
                       "that are hidden in markup. To share from it, save its table as CSV."),
                     book->table->name);
}

gboolean veil_html_read(GBytes *text, VeilWorkbook *book)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    g_autoptr(GArray) free_from = g_array_new(FALSE, TRUE, sizeof(guint32));
    Reader reader = {.book = book, .free_from = free_from, .text = cell};
    reader.at = g_bytes_get_data(text, NULL);
    reader.end = reader.at + g_bytes_get_size(text);
    veil_xml_start();
    htmlParserCtxt *context = htmlNewParserCtxt();
    if (context == NULL)
        return FALSE;
    *context->sax = (htmlSAXHandler){
        .startElement = on_start,
        .endElement = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = ignore_script,
    };
    context->userData = &reader;
    xmlFreeDoc(htmlCtxtReadIO(context, feed, NULL, &reader, NULL, "UTF-8",
                              HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                  HTML_PARSE_IGNORE_ENC));
    htmlFreeParserCtxt(context);
    end_cell(&reader);
    return book->error == NULL && reader.at == reader.end &&
           (!veil_table_is_read_strictly(book->table) || check_plain(&reader, text));
}
