#include "support/table-files.h"

#include "base/number.h"
#include "support/support.h"

#include <gio/gio.h>
#include <readstat.h>
#include <zip.h>

static guint count_lines(const VeilTestTable *table)
{
    return table->rows->len + table->has_header;
}

static const char *const *get_line(const VeilTestTable *table, guint line)
{
    return table->has_header && line == 0 ? table->names
                                          : table->rows->pdata[line - table->has_header];
}

static const char *get_cell(const VeilTestTable *table, guint row, guint column)
{
    GStrv cells = table->rows->pdata[row];
    return column < g_strv_length(cells) ? cells[column] : "";
}

static guint count_columns(const VeilTestTable *table)
{
    return g_strv_length((GStrv)table->names);
}

/* ---- Text ---- */

static GString *join(const VeilTestTable *table, const char *separator)
{
    GString *text = g_string_new(NULL);
    for (guint line = 0; line < count_lines(table); line++) {
        g_autofree char *joined = g_strjoinv(separator, (GStrv)get_line(table, line));
        g_string_append_printf(text, "%s\n", joined);
    }
    return text;
}

static GBytes *write_delimited(const VeilTestTable *table, const char *file_name)
{
    return g_string_free_to_bytes(join(table, g_str_has_suffix(file_name, ".tsv") ? "\t" : ","));
}

static GBytes *write_semicolons(const VeilTestTable *table, G_GNUC_UNUSED const char *file_name)
{
    GString *text = join(table, ";");
    return g_string_free_to_bytes(table->has_header ? text : g_string_prepend(text, "sep=;\n"));
}

/* What is not UTF-8 becomes half a surrogate pair. */
static GBytes *write_wide(const VeilTestTable *table, G_GNUC_UNUSED const char *file_name)
{
    g_autoptr(GString) text = join(table, ",");
    g_autofree char *valid = g_utf8_make_valid(g_string_prepend(text, "\uFEFF")->str, -1);
    glong count = 0;
    gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, &count, NULL);
    for (glong i = 0; i < count; i++)
        units[i] = units[i] == 0xFFFD ? 0xD800 : units[i];
    return g_bytes_new_take(units, count * sizeof *units);
}

static GBytes *write_gzip(const VeilTestTable *table, G_GNUC_UNUSED const char *file_name)
{
    g_autoptr(GString) text = join(table, ",");
    g_autoptr(GZlibCompressor) packer = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
    const gsize room = text->len + 1024;
    char *packed = g_malloc(room);
    gsize read = 0;
    gsize written = 0;
    g_assert_cmpint(g_converter_convert(G_CONVERTER(packer), text->str, text->len, packed, room,
                                        G_CONVERTER_INPUT_AT_END, &read, &written, NULL),
                    ==, G_CONVERTER_FINISHED);
    return g_bytes_new_take(packed, written);
}

static GBytes *write_arff(const VeilTestTable *table, G_GNUC_UNUSED const char *file_name)
{
    GString *text = g_string_new("@relation ward\n");
    for (const char *const *name = table->names; *name != NULL; name++)
        g_string_append_printf(text, "@attribute %s %s\n", *name,
                               g_str_equal(*name, VEIL_TEST_CODED_COLUMN) ? "{alive,died}"
                                                                          : "numeric");
    g_autoptr(GString) rows = join(&(VeilTestTable){.rows = table->rows}, ",");
    g_string_append_printf(text, "@data\n%s", rows->str);
    return g_string_free_to_bytes(text);
}

/* ---- Markup ---- */

static void append_escaped(GString *text, const char *before, const char *cell, const char *after)
{
    g_autoptr(GString) escaped = g_string_new(cell);
    g_string_replace(escaped, "&", "&amp;", 0);
    g_string_replace(escaped, "<", "&lt;", 0);
    g_string_replace(escaped, "'", "&#39;", 0);
    g_string_append_printf(text, "%s%s%s", before, escaped->str, after);
}

/* The tags around a row, a text and a number. */
typedef struct {
    const char *row[2];
    const char *text[2];
    const char *number[2];
} Tags;

static char *mark_up(const VeilTestTable *table, const Tags *tags)
{
    GString *text = g_string_new(NULL);
    for (guint line = 0; line < count_lines(table); line++) {
        g_string_append(text, tags->row[0]);
        for (const char *const *cell = get_line(table, line); *cell != NULL; cell++) {
            double number = 0;
            const char *const *around =
                veil_number_parse(*cell, &number) ? tags->number : tags->text;
            append_escaped(text, around[0], *cell, around[1]);
        }
        g_string_append(text, tags->row[1]);
    }
    return g_string_free(text, FALSE);
}

static GBytes *write_html(const VeilTestTable *table, G_GNUC_UNUSED const char *file_name)
{
    static const Tags tags = {{"<tr>", "</tr>\n"}, {"<td>", "</td>"}, {"<td>", "</td>"}};
    g_autofree char *rows = mark_up(table, &tags);
    char *page = g_strconcat("<html><table>", rows, "</table></html>", NULL);
    return g_bytes_new_take(page, strlen(page));
}

GBytes *veil_test_pack(const char *const *parts)
{
    g_autofree char *path = veil_test_scratch_path("packed.zip");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; *parts != NULL; parts += 2)
        zip_file_add(archive, parts[0], zip_source_buffer(archive, parts[1], strlen(parts[1]), 0),
                     0);
    g_assert_cmpint(zip_close(archive), ==, 0);
    char *contents = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &contents, &length, NULL));
    return g_bytes_new_take(contents, length);
}

/* A second sheet holds a few tidy rows under the same names, to tempt a guess. */
static GBytes *write_xlsx(const VeilTestTable *table, G_GNUC_UNUSED const char *file_name)
{
    static const Tags tags = {
        {"<row>", "</row>"}, {"<c t='inlineStr'><is><t>", "</t></is></c>"}, {"<c><v>", "</v></c>"}};
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint row = 0; row < table->rows->len; row++)
        g_ptr_array_add(others, table->rows->pdata[1 + row % 2]);
    g_autofree char *rows = mark_up(table, &tags);
    g_autofree char *other_rows = mark_up(&(VeilTestTable){table->names, others, TRUE}, &tags);
    g_autofree char *first =
        g_strconcat("<worksheet><sheetData>", rows, "</sheetData></worksheet>", NULL);
    g_autofree char *second =
        g_strconcat("<worksheet><sheetData>", other_rows, "</sheetData></worksheet>", NULL);
#define LINK(id, type, target)                                                                     \
    "<Relationship Id='" id                                                                        \
    "' Type='http://purl.oclc.org/ooxml/officeDocument/relationships/" type "' Target='" target    \
    "'/>"
    // clang-format off
    return veil_test_pack((const char *[]){
        "_rels/.rels", "<Relationships>" LINK("w", "officeDocument", "xl/book.xml") "</Relationships>",
        "xl/_rels/book.xml.rels",
        "<Relationships>" LINK("a", "worksheet", "a.xml") LINK("b", "worksheet", "b.xml") "</Relationships>",
        "xl/book.xml",
        "<workbook xmlns:r='r'><sheets><sheet name='A' r:id='a'/><sheet name='B' r:id='b'/></sheets></workbook>",
        "xl/a.xml", first,
        "xl/b.xml", second,
        NULL});
    // clang-format on
#undef LINK
}

static GBytes *write_ods(const VeilTestTable *table, G_GNUC_UNUSED const char *file_name)
{
    static const Tags tags = {
        {"<table:table-row>", "</table:table-row>"},
        {"<table:table-cell office:value-type='string'><text:p>", "</text:p></table:table-cell>"},
        {"<table:table-cell office:value-type='float' office:value='", "'/>"}};
    g_autofree char *rows = mark_up(table, &tags);
    g_autofree char *content = g_strconcat(
        "<office:document-content xmlns:office='o' xmlns:table='t' xmlns:text='x'><office:body>"
        "<office:spreadsheet><table:table table:name='A'>",
        rows, "</table:table></office:spreadsheet></office:body></office:document-content>", NULL);
    return veil_test_pack((const char *[]){"content.xml", content, NULL});
}

static GBytes *write_graph(const VeilTestTable *table, const char *file_name)
{
    const gboolean is_gexf = g_str_has_suffix(file_name, ".gexf");
    GString *text = g_string_new(is_gexf ? "<gexf><graph><attributes class='node'>" : "<graphml>");
    for (guint i = 0; i < count_columns(table); i++)
        g_string_append_printf(text,
                               is_gexf ? "<attribute id='k%u' title='%s' type='string'/>"
                                       : "<key id='k%u' for='node' attr.name='%s'/>",
                               i, table->names[i]);
    g_string_append(text, is_gexf ? "</attributes><nodes>" : "<graph>");
    for (guint row = 0; row < table->rows->len; row++) {
        g_string_append_printf(text, is_gexf ? "<node id='n%u'><attvalues>" : "<node id='n%u'>",
                               row);
        for (guint i = 0; i < count_columns(table); i++) {
            g_autofree char *tag =
                g_strdup_printf(is_gexf ? "<attvalue for='k%u' value='" : "<data key='k%u'>", i);
            if (*get_cell(table, row, i) != '\0')
                append_escaped(text, tag, get_cell(table, row, i), is_gexf ? "'/>" : "</data>");
        }
        g_string_append(text, is_gexf ? "</attvalues></node>\n" : "</node>\n");
    }
    g_string_append(text, is_gexf ? "</nodes></graph></gexf>" : "</graph></graphml>");
    return g_string_free_to_bytes(text);
}

/* ---- Excel 97 ---- */

static void put(GByteArray *bytes, guint64 value, guint size)
{
    for (guint i = 0; i < size; i++)
        g_byte_array_append(bytes, &(guint8){value >> 8 * i}, 1);
}

static void pad(GByteArray *bytes, guint length, guint8 filler)
{
    while (bytes->len < length)
        put(bytes, filler, 1);
}

static void begin_record(GByteArray *stream, guint type, guint size)
{
    put(stream, type, 2);
    put(stream, size, 2);
}

static void put_xls_cell(GByteArray *stream, guint row, guint column, const char *cell)
{
    double number = 0;
    const gboolean is_number = veil_number_parse(cell, &number);
    g_autofree char *valid = g_utf8_make_valid(cell, -1);
    const guint length = g_utf8_strlen(valid, -1);
    begin_record(stream, is_number ? 0x0203 : 0x0204, is_number ? 14 : 9 + 2 * length);
    put(stream, row | column << 16, 6);
    if (is_number) {
        g_byte_array_append(stream, (const guint8 *)&number, sizeof number);
        return;
    }
    put(stream, length | 1 << 16, 3);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at))
        put(stream, g_utf8_get_char(at), 2);
}

static GByteArray *write_xls_stream(const VeilTestTable *table)
{
    enum {
        SHEET_OFFSET = 25
    };
    GByteArray *stream = g_byte_array_new();
    begin_record(stream, 0x0809, 4);
    put(stream, 0x00050600, 4);
    begin_record(stream, 0x0085, 9);
    put(stream, SHEET_OFFSET, 6);
    put(stream, 1 | 'A' << 16, 3);
    begin_record(stream, 0x000A, 0);
    begin_record(stream, 0x0809, 4);
    put(stream, 0x00100600, 4);
    for (guint line = 0; line < count_lines(table); line++)
        for (guint column = 0; get_line(table, line)[column] != NULL; column++)
            put_xls_cell(stream, line, column, get_line(table, line)[column]);
    begin_record(stream, 0x000A, 0);
    return stream;
}

static void put_directory_entry(GByteArray *file, const char *name, guint32 child, guint32 start,
                                guint32 length)
{
    const guint entry = file->len;
    for (const char *at = name; *at != '\0'; at++)
        put(file, *at, 2);
    pad(file, entry + 64, 0);
    put(file, 2 * (strlen(name) + 1), 4);
    put(file, G_MAXUINT64, 8);
    put(file, child, 4);
    pad(file, entry + 116, 0);
    put(file, start, 4);
    put(file, length, 8);
}

/* A compound file whose sectors are the allocation table, the directory and then the stream. */
static GBytes *write_xls(const VeilTestTable *table, G_GNUC_UNUSED const char *file_name)
{
    const guint32 sector = 4096;
    const guint32 end = 0xFFFFFFFE;
    g_autoptr(GByteArray) stream = write_xls_stream(table);
    const guint count = stream->len / sector + 1;
    pad(stream, count * sector, 0);
    GByteArray *file = g_byte_array_new();
    put(file, 0xE11AB1A1E011CFD0, 8);
    pad(file, 30, 0);
    put(file, 12, 2);
    pad(file, 44, 0);
    put(file, 1, 4);
    put(file, 1, 4);
    pad(file, sector, 0);
    put(file, end, 4);
    put(file, end, 4);
    for (guint i = 1; i <= count; i++)
        put(file, i < count ? 2 + i : end, 4);
    pad(file, 2 * sector, 0xFF);
    put_directory_entry(file, "Root Entry", 1, end, 0);
    put_directory_entry(file, "Workbook", G_MAXUINT32, 2, stream->len);
    pad(file, 3 * sector, 0);
    g_byte_array_append(file, stream->data, stream->len);
    return g_byte_array_free_to_bytes(file);
}

/* ---- SPSS, Stata and SAS ---- */

static ssize_t keep_bytes(const void *bytes, size_t length, void *file)
{
    g_byte_array_append(file, bytes, length);
    return (ssize_t)length;
}

static void add_variable(readstat_writer_t *writer, const char *name, const char *file_name)
{
    const gboolean is_stata = g_str_has_suffix(file_name, ".dta");
    const gboolean is_spss =
        g_str_has_suffix(file_name, ".sav") || g_str_has_suffix(file_name, ".por");
    g_autofree char *capitals = g_ascii_strup(name, -1);
    if (!g_str_equal(name, VEIL_TEST_CODED_COLUMN) || !(is_stata || is_spss)) {
        readstat_add_variable(writer, capitals, READSTAT_TYPE_STRING, 32);
        return;
    }
    readstat_variable_t *variable =
        readstat_add_variable(writer, capitals, READSTAT_TYPE_DOUBLE, 8);
    readstat_label_set_t *labels =
        readstat_add_label_set(writer, is_stata ? READSTAT_TYPE_INT32 : READSTAT_TYPE_DOUBLE, name);
    readstat_label_int32_value(labels, 1, "alive");
    readstat_label_int32_value(labels, 2, "died");
    readstat_label_int32_value(labels, 5, "died");
    readstat_variable_set_label_set(variable, labels);
    if (is_spss)
        readstat_variable_add_missing_double_range(variable, 97, 99);
}

static void insert_cell(readstat_writer_t *writer, const readstat_variable_t *variable,
                        const char *cell, gboolean is_portable)
{
    double code = g_str_equal(cell, "alive") ? 1 : 2;
    g_autofree char *valid = g_utf8_make_valid(cell, -1);
    g_autofree char *ascii = g_str_to_ascii(valid, "C");
    if (variable->type == READSTAT_TYPE_STRING)
        g_assert_cmpint(readstat_insert_string_value(writer, variable, is_portable ? ascii : cell),
                        ==, READSTAT_OK);
    else if (g_str_equal(cell, "alive") || g_str_equal(cell, "died") ||
             veil_number_parse(cell, &code))
        readstat_insert_double_value(writer, variable, code);
    else
        readstat_insert_missing_value(writer, variable);
}

static GBytes *write_statistics(const VeilTestTable *table, const char *file_name)
{
    static const struct {
        const char *suffix;
        readstat_error_t (*begin)(readstat_writer_t *writer, void *data, long rows);
    } programs[] = {{".sav", readstat_begin_writing_sav},
                    {".por", readstat_begin_writing_por},
                    {".dta", readstat_begin_writing_dta},
                    {".sas7bdat", readstat_begin_writing_sas7bdat},
                    {".xpt", readstat_begin_writing_xport}};
    GByteArray *file = g_byte_array_new();
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, keep_bytes);
    for (const char *const *name = table->names; *name != NULL; name++)
        add_variable(writer, *name, file_name);
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        if (g_str_has_suffix(file_name, programs[i].suffix))
            g_assert_cmpint(programs[i].begin(writer, file, table->rows->len), ==, READSTAT_OK);
    for (guint row = 0; row < table->rows->len; row++) {
        g_assert_cmpint(readstat_begin_row(writer), ==, READSTAT_OK);
        for (guint i = 0; i < count_columns(table); i++)
            insert_cell(writer, readstat_get_variable(writer, (int)i), get_cell(table, row, i),
                        g_str_has_suffix(file_name, ".por"));
        g_assert_cmpint(readstat_end_row(writer), ==, READSTAT_OK);
    }
    g_assert_cmpint(readstat_end_writing(writer), ==, READSTAT_OK);
    readstat_writer_free(writer);
    return g_byte_array_free_to_bytes(file);
}

const VeilTestFormat veil_test_formats[] = {
    {"commas.csv", FALSE, write_delimited}, {"semicolons.csv", FALSE, write_semicolons},
    {"tabs.tsv", FALSE, write_delimited},   {"utf-16.csv", FALSE, write_wide},
    {"packed.csv.gz", FALSE, write_gzip},   {"page.html", FALSE, write_html},
    {"book.xlsx", FALSE, write_xlsx},       {"book.xls", FALSE, write_xls},
    {"book.ods", FALSE, write_ods},         {"weka.arff", TRUE, write_arff},
    {"nodes.graphml", TRUE, write_graph},   {"nodes.gexf", TRUE, write_graph},
    {"spss.sav", TRUE, write_statistics},   {"spss.por", TRUE, write_statistics},
    {"stata.dta", TRUE, write_statistics},  {"sas.sas7bdat", TRUE, write_statistics},
    {"sas.xpt", TRUE, write_statistics},    {0},
};
