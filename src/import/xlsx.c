/* Excel's workbooks since 2007 (Office Open XML). */
#include "base/number.h"
#include "import/readers.h"
#include "table/cell.h"

enum {
    MAX_LINKS = 100000,
    MAX_PATH_LENGTH = 1000,
    MAX_COLUMN_LETTERS = 5,
    ESCAPE_LENGTH = sizeof "_x000D_" - 1,
};

typedef enum {
    CELL_NUMBER,
    CELL_SHARED,
    CELL_TEXT,
    CELL_BOOLEAN,
    CELL_ERROR,
} CellType;

typedef struct {
    VeilPackage *package;
    VeilWorkbook *book;
    VeilStyles styles;

    /* The relationships of the part that was last asked about. */
    char *folder;
    GHashTable *paths_by_id;
    GHashTable *paths_by_type;

    const char *section; /* of the styles; NULL outside those that matter */
    GString *text;
    GString *kept; /* `text` while inside an element whose characters count; else NULL */
    gboolean is_phonetic;

    guint32 next_row;
    VeilAddress address;
    CellType type;
    guint32 style;
    gboolean has_formula;
    gboolean has_value;
} Reader;

static void clear_reader(Reader *reader)
{
    veil_styles_clear(&reader->styles);
    g_free(reader->folder);
    g_hash_table_unref(reader->paths_by_id);
    g_hash_table_unref(reader->paths_by_type);
    g_string_free(reader->text, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, clear_reader)

/* ---- Where the parts lie ---- */

static gboolean start_link(const VeilElement *element, gpointer data)
{
    Reader *reader = data;
    const char *target = veil_element_text(element, "Target");
    if (target == NULL || strlen(target) > MAX_PATH_LENGTH)
        return TRUE;
    g_autofree char *unescaped = g_uri_unescape_string(target, NULL);
    g_autofree char *path = g_canonicalize_filename(
        unescaped != NULL ? g_strdelimit(unescaped, "\\", '/') : target, reader->folder);
    const char *type = veil_element_text(element, "Type");
    if (type != NULL && strchr(type, '/') != NULL)
        g_hash_table_insert(reader->paths_by_type, g_strndup(strrchr(type, '/') + 1, 100),
                            g_strdup(path));
    const char *id = veil_element_text(element, "Id");
    if (id != NULL && strlen(id) <= MAX_PATH_LENGTH)
        g_hash_table_insert(reader->paths_by_id, g_strdup(id), g_steal_pointer(&path));
    return g_hash_table_size(reader->paths_by_id) + g_hash_table_size(reader->paths_by_type) <
           MAX_LINKS;
}

/* `part` starts with a slash, which alone stands for the package. */
static gboolean read_links(Reader *reader, const char *part)
{
    g_free(reader->folder);
    reader->folder = g_path_get_dirname(part);
    g_autofree char *name = g_strconcat(strrchr(part, '/') + 1, ".rels", NULL);
    g_autofree char *path = g_build_path("/", reader->folder, "_rels", name, NULL);
    g_hash_table_remove_all(reader->paths_by_id);
    return !veil_package_has(reader->package, path) ||
           veil_package_read(reader->package, path, &(VeilXmlReader){.start = start_link}, reader);
}

/* ---- Styles and shared strings ---- */

static gboolean start_style(const VeilElement *element, gpointer data)
{
    Reader *reader = data;
    const guint32 format = veil_element_count(element, "numFmtId", 0);
    if (g_str_equal(element->name, "numFmts"))
        reader->section = "numFmts";
    else if (g_str_equal(element->name, "cellXfs"))
        reader->section = "cellXfs";
    else if (reader->section != NULL && g_str_equal(element->name, "xf"))
        veil_styles_add_cell_style(&reader->styles, format);
    else if (reader->section != NULL && veil_element_text(element, "formatCode") != NULL)
        veil_styles_add_format(&reader->styles, format, element->value->str);
    return TRUE;
}

static gboolean end_style(const char *name, gpointer data)
{
    Reader *reader = data;
    if (g_strcmp0(name, reader->section) == 0)
        reader->section = NULL;
    return TRUE;
}

/* Excel writes control characters, and an underscore that could be taken for one, as _x000D_. */
static const char *unescape(GString *text)
{
    char *end = text->str;
    for (const char *at = text->str; *at != '\0';) {
        const gboolean is_escape = g_str_has_prefix(at, "_x") &&
                                   strspn(at + 2, "0123456789abcdefABCDEF") == 4 &&
                                   at[ESCAPE_LENGTH - 1] == '_';
        const gunichar character = is_escape ? g_ascii_strtoull(at + 2, NULL, 16) : 0;
        if (character != 0 && g_unichar_validate(character)) {
            end += g_unichar_to_utf8(character, end);
            at += ESCAPE_LENGTH;
        } else {
            *end++ = *at++;
        }
    }
    return g_string_truncate(text, end - text->str)->str;
}

/* A string may come in several runs, and with a guide to its pronunciation. */
static gboolean start_string(const VeilElement *element, gpointer data)
{
    Reader *reader = data;
    if (g_str_equal(element->name, "rPh"))
        reader->is_phonetic = TRUE;
    else if (g_str_equal(element->name, "t") && !reader->is_phonetic)
        reader->kept = reader->text;
    return TRUE;
}

static gboolean end_string(const char *name, gpointer data)
{
    Reader *reader = data;
    reader->kept = NULL;
    if (g_str_equal(name, "rPh"))
        reader->is_phonetic = FALSE;
    if (!g_str_equal(name, "si"))
        return TRUE;
    const gboolean shared = veil_workbook_share(reader->book, unescape(reader->text));
    g_string_truncate(reader->text, 0);
    return shared;
}

/* ---- Sheets ---- */

/* Reads such as "AB12" and steps over it. */
static gboolean read_address(const char **at, VeilAddress *address)
{
    guint32 column = 0;
    *at += **at == '$';
    for (guint i = 0; i < MAX_COLUMN_LETTERS && g_ascii_isalpha(**at); i++)
        column = 26 * column + (g_ascii_toupper(*(*at)++) - 'A' + 1);
    *at += **at == '$';
    if (column == 0 || !g_ascii_isdigit(**at))
        return FALSE;
    const guint64 row = g_ascii_strtoull(*at, (char **)at, 10);
    *address = (VeilAddress){MIN(row, G_MAXINT32) - 1, column - 1};
    return row > 0;
}

static CellType read_type(const char *type)
{
    if (type == NULL || g_str_equal(type, "n"))
        return CELL_NUMBER;
    if (g_str_equal(type, "s"))
        return CELL_SHARED;
    if (g_str_equal(type, "b"))
        return CELL_BOOLEAN;
    return g_str_equal(type, "e") ? CELL_ERROR : CELL_TEXT;
}

static gboolean start_cell(Reader *reader, const VeilElement *element)
{
    reader->type = read_type(veil_element_text(element, "t"));
    reader->style = veil_element_count(element, "s", 0);
    reader->has_formula = reader->has_value = FALSE;
    g_string_truncate(reader->text, 0);
    const char *address = veil_element_text(element, "r");
    return address == NULL || read_address(&address, &reader->address);
}

static gboolean add_cell(Reader *reader)
{
    VeilWorkbook *book = reader->book;
    const VeilAddress address = reader->address;
    if (reader->type == CELL_TEXT) {
        book->sheet->has_unsaved_formulas |= reader->has_formula && !reader->has_value;
        return veil_workbook_add_text(book, address, unescape(reader->text));
    }
    const char *text = g_strstrip(reader->text->str);
    guint64 index = 0;
    double value = 0;
    book->sheet->has_unsaved_formulas |= reader->has_formula && *text == '\0';
    if (*text == '\0')
        return TRUE;
    if (reader->type == CELL_SHARED)
        return g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &index, NULL) &&
               veil_workbook_add_shared(book, address, index);
    if (reader->type == CELL_BOOLEAN)
        return veil_workbook_add_text(book, address, strchr("1tT", *text) ? "TRUE" : "FALSE");
    if (reader->type == CELL_ERROR)
        return veil_workbook_add_text(book, address, veil_cell_is_missing(text) ? text : "#N/A");
    if (!veil_number_parse(text, &value))
        return veil_workbook_add_text(book, address, text);
    return veil_workbook_add_number(book, address, value,
                                    veil_styles_find(&reader->styles, reader->style));
}

static gboolean add_merge(Reader *reader, const char *range)
{
    VeilMerge merge;
    if (range == NULL || !read_address(&range, &merge.first) || *range++ != ':' ||
        !read_address(&range, &merge.last))
        return TRUE;
    return veil_workbook_merge(reader->book, merge);
}

static gboolean start_in_sheet(const VeilElement *element, gpointer data)
{
    Reader *reader = data;
    const char *name = element->name;
    if (g_str_equal(name, "c"))
        return start_cell(reader, element);
    if (g_str_equal(name, "v")) {
        reader->kept = reader->text;
        reader->has_value = TRUE;
        return TRUE;
    }
    if (g_str_equal(name, "mergeCell"))
        return add_merge(reader, veil_element_text(element, "ref"));
    reader->has_formula |= g_str_equal(name, "f");
    if (g_str_equal(name, "row") || g_str_equal(name, "col"))
        reader->book->sheet->has_hidden_cells |= veil_element_flag(element, "hidden");
    if (!g_str_equal(name, "row"))
        return start_string(element, reader);
    reader->next_row = veil_element_count(element, "r", MIN(reader->next_row + 1, G_MAXINT32));
    reader->address = (VeilAddress){reader->next_row - 1, 0};
    return reader->next_row > 0;
}

static gboolean end_in_sheet(const char *name, gpointer data)
{
    Reader *reader = data;
    if (!g_str_equal(name, "c"))
        return end_string(name, reader);
    const gboolean added = add_cell(reader);
    g_string_truncate(reader->text, 0);
    reader->address.column++;
    return added;
}

static gboolean start_in_workbook(const VeilElement *element, gpointer data)
{
    Reader *reader = data;
    VeilWorkbook *book = reader->book;
    if (g_str_equal(element->name, "workbookPr"))
        book->is_1904 |= veil_element_flag(element, "date1904");
    if (!g_str_equal(element->name, "sheet"))
        return TRUE;
    const char *id = veil_element_text(element, "id");
    const char *path = id != NULL ? g_hash_table_lookup(reader->paths_by_id, id) : NULL;
    const char *state = veil_element_text(element, "state");
    const gboolean is_hidden = state != NULL && !g_str_equal(state, "visible");
    const char *name = veil_element_text(element, "name");
    if (name == NULL || (path == NULL && !is_hidden))
        return FALSE;
    if (!veil_workbook_begin_sheet(book, name, is_hidden) || path == NULL)
        return book->error == NULL;
    reader->next_row = 0;
    const VeilXmlReader cells = {start_in_sheet, end_in_sheet, &reader->kept};
    return veil_package_read(reader->package, path, &cells, reader) &&
           veil_workbook_end_sheet(book);
}

static gboolean read_if_linked(Reader *reader, const char *type, const VeilXmlReader *part)
{
    const char *path = g_hash_table_lookup(reader->paths_by_type, type);
    return path == NULL || !veil_package_has(reader->package, path) ||
           veil_package_read(reader->package, path, part, reader);
}

gboolean veil_xlsx_read(VeilPackage *package, VeilWorkbook *book)
{
    g_auto(Reader) reader = {
        .package = package,
        .book = book,
        .styles = veil_styles_new(),
        .paths_by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .paths_by_type = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .text = g_string_new(NULL),
    };
    if (!read_links(&reader, "/"))
        return FALSE;
    const char *linked = g_hash_table_lookup(reader.paths_by_type, "officeDocument");
    g_autofree char *path = g_strdup(linked != NULL ? linked : "/xl/workbook.xml");
    if (!veil_package_has(package, path) || g_str_has_suffix(path, ".bin"))
        return veil_workbook_refuse_other(book);
    return read_links(&reader, path) &&
           read_if_linked(&reader, "styles", &(VeilXmlReader){start_style, end_style, NULL}) &&
           read_if_linked(&reader, "sharedStrings",
                          &(VeilXmlReader){start_string, end_string, &reader.kept}) &&
           veil_package_read(package, path, &(VeilXmlReader){.start = start_in_workbook}, &reader);
}
