/* LibreOffice's workbooks (OpenDocument). */
#include "base/error.h"
#include "base/number.h"
#include "import/readers.h"

#include <math.h>

enum {
    MAX_HIDING_STYLES = 1000,
};

typedef struct {
    VeilWorkbook *book;
    GHashTable *hiding_styles;
    char *style; /* the one being defined */
    gboolean is_spreadsheet;
    guint ignored_depth; /* inside a comment or a drawing */

    VeilAddress address;
    guint32 row_count; /* how often the row or the cell under way is repeated */
    guint32 cell_count;
    guint row_start; /* their first places in the sheet's list of cells */
    guint cell_start;

    GString *text;
    GString *kept;       /* `text` while inside a paragraph of a cell; else NULL */
    gboolean wants_text; /* the attributes did not give the cell's value */
    double number;       /* NaN unless the cell is a number */
    VeilStyle number_style;
} Reader;

static guint count_cells(const Reader *reader)
{
    return reader->book->sheet != NULL ? reader->book->sheet->cells->len : 0;
}

static guint32 advance(guint32 place, guint32 count)
{
    return MIN(place + count, G_MAXINT32);
}

/* A time is written as PT08H30M00S. */
static double read_duration(const char *text)
{
    double days = 0;
    for (text += strspn(text, "PT"); g_ascii_isdigit(*text); text += strspn(text, "DTHMS")) {
        const double count = g_ascii_strtod(text, (char **)&text);
        days += count / (*text == 'D' ? 1 : *text == 'H' ? 24 : *text == 'M' ? 1440 : 86400);
    }
    return days;
}

static void read_value(Reader *reader, const VeilElement *element)
{
    const char *type = veil_element_text(element, "value-type");
    const gboolean is_text = type == NULL || g_str_equal(type, "string");
    reader->number_style.kind =
        g_strcmp0(type, "percentage") == 0 ? VEIL_STYLE_PERCENT : VEIL_STYLE_NUMBER;
    reader->number = NAN;
    reader->wants_text = FALSE;
    const char *value = NULL;
    if ((value = veil_element_text(element, "date-value")) != NULL) {
        g_string_append(reader->text, value);
    } else if ((value = veil_element_text(element, "time-value")) != NULL) {
        reader->number = read_duration(value);
        reader->number_style.kind = VEIL_STYLE_TIME;
    } else if (veil_element_text(element, "boolean-value") != NULL) {
        g_string_append(reader->text,
                        veil_element_flag(element, "boolean-value") ? "TRUE" : "FALSE");
    } else {
        reader->wants_text = TRUE;
        if (!is_text && (value = veil_element_text(element, "value")) != NULL)
            veil_number_parse(value, &reader->number);
    }
}

static gboolean start_cell(Reader *reader, const VeilElement *element)
{
    g_string_truncate(reader->text, 0);
    reader->cell_start = count_cells(reader);
    reader->cell_count = MAX(veil_element_count(element, "number-columns-repeated", 1), 1);
    read_value(reader, element);
    const guint32 spanned = MAX(veil_element_count(element, "number-rows-spanned", 1), 1);
    const VeilAddress last = {advance(reader->address.row, spanned - 1), reader->address.column};
    return veil_workbook_merge(reader->book, (VeilMerge){reader->address, last});
}

static gboolean end_cell(Reader *reader)
{
    VeilWorkbook *book = reader->book;
    const VeilAddress address = reader->address;
    const char *shown = reader->text->str;
    /* An identifier that is shown as 007 stays so. */
    const gboolean is_padded = shown[0] == '0' && shown[strspn(shown, G_CSET_DIGITS)] == '\0' &&
                               g_ascii_strtod(shown, NULL) == reader->number && shown[1] != '\0';
    if (isnan(reader->number) || is_padded)
        veil_workbook_add_text(book, address, g_str_has_prefix(shown, "Err:") ? "#N/A" : shown);
    else
        veil_workbook_add_number(book, address, reader->number, reader->number_style);
    reader->wants_text = FALSE;
    reader->address.column = advance(address.column, reader->cell_count);
    return veil_workbook_repeat(book, reader->cell_start, reader->cell_count - 1,
                                (VeilAddress){.column = 1});
}

static gboolean start_sheet(Reader *reader, const VeilElement *element)
{
    const char *style = veil_element_text(element, "style-name");
    const gboolean is_hidden = style != NULL && g_hash_table_contains(reader->hiding_styles, style);
    const char *name = veil_element_text(element, "name");
    reader->address = (VeilAddress){0};
    veil_workbook_begin_sheet(reader->book, name != NULL ? name : "", is_hidden);
    return reader->book->error == NULL;
}

static void read_style(Reader *reader, const VeilElement *element)
{
    if (g_str_equal(element->name, "style")) {
        g_free(reader->style);
        reader->style = g_strndup(veil_element_text(element, "name"), 100);
    } else if (g_str_equal(element->name, "table-properties") && reader->style != NULL &&
               g_strcmp0(veil_element_text(element, "display"), "false") == 0 &&
               g_hash_table_size(reader->hiding_styles) < MAX_HIDING_STYLES) {
        g_hash_table_add(reader->hiding_styles, g_steal_pointer(&reader->style));
    }
}

static gboolean is_cell(const char *name)
{
    return g_str_equal(name, "table-cell") || g_str_equal(name, "covered-table-cell");
}

static gboolean start_element(const VeilElement *element, gpointer data)
{
    static const char *const ignored[] = {
        "annotation", "frame", "custom-shape", "shapes", "dde-links", "tracked-changes", NULL};
    static const char *const spaces[] = {"p", "s", "tab", "line-break", NULL};
    Reader *reader = data;
    const char *name = element->name;
    if (!reader->is_spreadsheet) {
        read_style(reader, element);
        reader->is_spreadsheet = g_str_equal(name, "spreadsheet");
    } else if (reader->ignored_depth > 0 || g_strv_contains(ignored, name)) {
        reader->ignored_depth++;
    } else if (is_cell(name)) {
        return start_cell(reader, element);
    } else if (g_str_equal(name, "table")) {
        return start_sheet(reader, element);
    } else if (g_str_equal(name, "table-row")) {
        reader->row_start = count_cells(reader);
        reader->row_count = MAX(veil_element_count(element, "number-rows-repeated", 1), 1);
        reader->address.column = 0;
    } else if (reader->wants_text && g_strv_contains(spaces, name)) {
        if (reader->text->len > 0 && reader->text->str[reader->text->len - 1] != ' ')
            g_string_append_c(reader->text, ' ');
        reader->kept = reader->text;
    }
    if (reader->book->sheet != NULL && veil_element_text(element, "visibility") != NULL)
        reader->book->sheet->has_hidden_cells |= !g_str_equal(element->value->str, "visible");
    return TRUE;
}

static gboolean end_element(const char *name, gpointer data)
{
    Reader *reader = data;
    if (!reader->is_spreadsheet)
        return TRUE;
    if (reader->ignored_depth > 0) {
        reader->ignored_depth--;
    } else if (g_str_equal(name, "p")) {
        reader->kept = NULL;
    } else if (is_cell(name)) {
        return end_cell(reader);
    } else if (g_str_equal(name, "table-row")) {
        reader->address.row = advance(reader->address.row, reader->row_count);
        return veil_workbook_repeat(reader->book, reader->row_start, reader->row_count - 1,
                                    (VeilAddress){.row = 1});
    }
    return TRUE;
}

static gboolean check_unprotected(const VeilElement *element, gpointer book)
{
    return !g_str_equal(element->name, "encryption-data") || veil_workbook_refuse_protected(book);
}

gboolean veil_ods_read(VeilPackage *package, VeilWorkbook *book)
{
    static const char manifest[] = "META-INF/manifest.xml";
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) hiding = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.book = book, .hiding_styles = hiding, .text = text};
    const VeilXmlReader content = {start_element, end_element, &reader.kept};
    const gboolean is_read = veil_package_read(package, "content.xml", &content, &reader);
    g_free(reader.style);
    if (is_read || book->names->len > 0 || book->error->code != VEIL_ERROR_INPUT)
        return is_read;
    /* Contents that are not XML at all may be encrypted. */
    g_clear_error(&book->error);
    veil_package_read(package, manifest, &(VeilXmlReader){.start = check_unprotected}, book);
    return FALSE;
}
