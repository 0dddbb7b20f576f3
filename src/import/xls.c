/* Excel's binary workbooks from 1993 to 2003 (BIFF 5 and 8, [MS-XLS]). FreeXL is not used, because
 * it reads every formula as a blank cell. */
#include "import/compound.h"
#include "import/readers.h"
#include "io/decode.h"

typedef enum {
    RECORD_FORMULA = 0x0006,
    RECORD_END = 0x000A,
    RECORD_DATE_1904 = 0x0022,
    RECORD_PASSWORD = 0x002F,
    RECORD_CONTINUE = 0x003C,
    RECORD_CODE_PAGE = 0x0042,
    RECORD_COLUMNS = 0x007D,
    RECORD_SHEET = 0x0085,
    RECORD_SHORT_NUMBERS = 0x00BD,
    RECORD_RICH_TEXT = 0x00D6,
    RECORD_CELL_STYLE = 0x00E0,
    RECORD_MERGES = 0x00E5,
    RECORD_SHARED_STRINGS = 0x00FC,
    RECORD_SHARED_TEXT = 0x00FD,
    RECORD_NUMBER = 0x0203,
    RECORD_TEXT = 0x0204,
    RECORD_BOOLEAN_OR_ERROR = 0x0205,
    RECORD_FORMULA_TEXT = 0x0207,
    RECORD_ROW = 0x0208,
    RECORD_SHORT_NUMBER = 0x027E,
    RECORD_FORMAT = 0x041E,
    RECORD_BEGIN = 0x0809,
} RecordType;

enum {
    RECORD_HEADER_SIZE = 4,
    VERSION_8 = 0x0600,
    STRING_IS_WIDE = 1 << 0,
    STRING_IS_PHONETIC = 1 << 2,
    STRING_IS_RICH = 1 << 3,
    ROW_IS_HIDDEN = 1 << 5,
    MAC_CODE_PAGE = 10000,
};

/* A place in a record. Reading past its end goes on into the records that continue it, and past
 * those gives zeros and sets `has_failed`. */
typedef struct {
    const guint8 *at;
    const guint8 *record_end;
    const guint8 *end;
    guint16 type;
    gboolean has_failed;
} Cursor;

typedef struct {
    VeilWorkbook *book;
    VeilStyles styles;
    const guint8 *stream;
    gsize length;
    gsize sheet_bytes; /* read so far; sheets never overlap */
    gboolean is_unicode;
    guint code_page;
    const char *encoding;
    VeilAddress formula; /* whose text is yet to come */
    gboolean awaits_text;
} Reader;

static gboolean next_record(Cursor *cursor)
{
    const guint8 *header = cursor->record_end;
    if (cursor->end - header < RECORD_HEADER_SIZE ||
        cursor->end - header - RECORD_HEADER_SIZE < veil_read_16(header + 2))
        return FALSE;
    cursor->type = veil_read_16(header);
    cursor->at = header + RECORD_HEADER_SIZE;
    cursor->record_end = cursor->at + veil_read_16(header + 2);
    return TRUE;
}

static gboolean has_more(Cursor *cursor)
{
    while (cursor->at == cursor->record_end) {
        Cursor next = *cursor;
        if (!next_record(&next) || next.type != RECORD_CONTINUE)
            return FALSE;
        *cursor = next;
    }
    return TRUE;
}

/* A little-endian number of `size` bytes. */
static guint64 take(Cursor *cursor, guint size)
{
    guint64 value = 0;
    for (guint i = 0; i < size && !cursor->has_failed; i++) {
        if (has_more(cursor))
            value |= (guint64)*cursor->at++ << 8 * i;
        else
            cursor->has_failed = TRUE;
    }
    return value;
}

static void skip(Cursor *cursor, guint64 size)
{
    for (; size > 0 && !cursor->has_failed; size--)
        take(cursor, 1);
}

/* ---- Strings ---- */

static char *take_legacy_string(const Reader *reader, Cursor *cursor, guint length)
{
    g_autofree char *bytes = g_malloc0(length + 1);
    for (guint i = 0; i < length; i++)
        bytes[i] = (char)take(cursor, 1);
    g_autofree char *page = reader->code_page == MAC_CODE_PAGE
                                ? g_strdup("MACINTOSH")
                                : g_strdup_printf("CP%u", reader->code_page);
    VeilWorkbook *book = reader->book;
    char *text = veil_decode_string(bytes, book->table->name,
                                    reader->encoding != NULL ? reader->encoding : page,
                                    book->error == NULL ? &book->error : NULL);
    return text != NULL ? text : g_strdup("");
}

static char *convert_units(gunichar2 *units, guint length)
{
    char *text = g_utf16_to_utf8(units, length, NULL, NULL, NULL);
    if (text != NULL)
        return text;
    for (guint i = 0; i < length; i++)
        if (!g_unichar_validate(units[i]))
            units[i] = 0xFFFD;
    return g_utf16_to_utf8(units, length, NULL, NULL, NULL);
}

/* `length_size` is the size of the count of characters that comes first. */
static char *take_string(const Reader *reader, Cursor *cursor, guint length_size)
{
    const guint length = take(cursor, length_size);
    if (!reader->is_unicode)
        return take_legacy_string(reader, cursor, length);
    if (length == 0 && !has_more(cursor))
        return g_strdup("");
    guint flags = take(cursor, 1);
    const guint64 runs = flags & STRING_IS_RICH ? take(cursor, 2) : 0;
    const guint64 phonetic_size = flags & STRING_IS_PHONETIC ? take(cursor, 4) : 0;
    g_autofree gunichar2 *units = g_new0(gunichar2, length + 1);
    for (guint i = 0; i < length && !cursor->has_failed; i++) {
        /* Where the characters go on in another record, their width is given again. */
        if (cursor->at == cursor->record_end)
            flags = take(cursor, 1);
        units[i] = take(cursor, flags & STRING_IS_WIDE ? 2 : 1);
    }
    skip(cursor, 4 * runs + phonetic_size);
    return convert_units(units, length);
}

/* ---- Cells ---- */

static double as_double(guint64 bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* 30 bits of a whole number or of a double, perhaps in hundredths. */
static double read_short_number(guint32 bits)
{
    const guint32 upper = bits & ~3U;
    const double value = bits & 2 ? (gint32)upper / 4.0 : as_double((guint64)upper << 32);
    return bits & 1 ? value / 100 : value;
}

static const char *name_constant(guint value, gboolean is_error)
{
    static const char *const errors[] = {
        [0x00] = "#NULL!", [0x07] = "#DIV/0!", [0x0F] = "#VALUE!",
        [0x17] = "#REF!",  [0x1D] = "#NAME?",  [0x24] = "#NUM!",
    };
    if (!is_error)
        return value != 0 ? "TRUE" : "FALSE";
    return value < G_N_ELEMENTS(errors) && errors[value] != NULL ? errors[value] : "#N/A";
}

static void add_formula(Reader *reader, VeilAddress address, guint64 result, VeilStyle style)
{
    enum {
        IS_TEXT,
        IS_BOOLEAN,
        IS_ERROR
    };
    const guint kind = result & 0xFF;
    if (result >> 48 != 0xFFFF) {
        veil_workbook_add_number(reader->book, address, as_double(result), style);
    } else if (kind == IS_TEXT) {
        reader->formula = address;
        reader->awaits_text = TRUE;
    } else if (kind == IS_BOOLEAN || kind == IS_ERROR) {
        veil_workbook_add_text(reader->book, address,
                               name_constant(result >> 16 & 0xFF, kind == IS_ERROR));
    }
}

static void add_string(Reader *reader, Cursor *cursor, VeilAddress address)
{
    g_autofree char *text = take_string(reader, cursor, 2);
    veil_workbook_add_text(reader->book, address, text);
}

static void read_cell(Reader *reader, Cursor *cursor)
{
    VeilWorkbook *book = reader->book;
    const guint16 type = cursor->type;
    VeilAddress address = {.row = take(cursor, 2)};
    address.column = take(cursor, 2);
    VeilStyle style = veil_styles_find(&reader->styles, take(cursor, 2));
    if (type == RECORD_NUMBER) {
        veil_workbook_add_number(book, address, as_double(take(cursor, 8)), style);
    } else if (type == RECORD_FORMULA) {
        add_formula(reader, address, take(cursor, 8), style);
    } else if (type == RECORD_SHARED_TEXT) {
        veil_workbook_add_shared(book, address, take(cursor, 4));
    } else if (type == RECORD_BOOLEAN_OR_ERROR) {
        const guint value = take(cursor, 1);
        veil_workbook_add_text(book, address, name_constant(value, take(cursor, 1) != 0));
    } else if (type == RECORD_TEXT || type == RECORD_RICH_TEXT) {
        add_string(reader, cursor, address);
    } else {
        veil_workbook_add_number(book, address, read_short_number(take(cursor, 4)), style);
        while (type == RECORD_SHORT_NUMBERS && cursor->record_end - cursor->at >= 8 &&
               !cursor->has_failed) {
            address.column++;
            style = veil_styles_find(&reader->styles, take(cursor, 2));
            veil_workbook_add_number(book, address, read_short_number(take(cursor, 4)), style);
        }
    }
}

static void read_merges(Reader *reader, Cursor *cursor)
{
    for (guint count = take(cursor, 2); count > 0 && !cursor->has_failed; count--) {
        VeilMerge merge = {.first.row = take(cursor, 2)};
        merge.last.row = take(cursor, 2);
        merge.first.column = take(cursor, 2);
        merge.last.column = take(cursor, 2);
        veil_workbook_merge(reader->book, merge);
    }
}

static void read_sheet_record(Reader *reader, Cursor *cursor)
{
    switch (cursor->type) {
    case RECORD_NUMBER:
    case RECORD_SHORT_NUMBER:
    case RECORD_SHORT_NUMBERS:
    case RECORD_FORMULA:
    case RECORD_SHARED_TEXT:
    case RECORD_TEXT:
    case RECORD_RICH_TEXT:
    case RECORD_BOOLEAN_OR_ERROR:
        read_cell(reader, cursor);
        break;
    case RECORD_FORMULA_TEXT:
        if (reader->awaits_text)
            add_string(reader, cursor, reader->formula);
        reader->awaits_text = FALSE;
        break;
    case RECORD_MERGES:
        read_merges(reader, cursor);
        break;
    case RECORD_ROW:
        skip(cursor, 12);
        reader->book->sheet->has_hidden_cells |= (take(cursor, 1) & ROW_IS_HIDDEN) != 0;
        break;
    case RECORD_COLUMNS:
        skip(cursor, 8);
        reader->book->sheet->has_hidden_cells |= (take(cursor, 1) & 1) != 0;
        break;
    default:
        break;
    }
}

/* A chart within a sheet has its own beginning and end, and cells that are not the sheet's. */
static gboolean read_cells(Reader *reader, gsize offset)
{
    if (offset > reader->length)
        return FALSE;
    Cursor cursor = {.record_end = reader->stream + offset, .end = reader->stream + reader->length};
    if (!next_record(&cursor) || cursor.type != RECORD_BEGIN)
        return FALSE;
    for (guint depth = 1; depth > 0;) {
        if (!next_record(&cursor) || cursor.has_failed || !veil_workbook_check(reader->book))
            return FALSE;
        if (cursor.type == RECORD_BEGIN)
            depth++;
        else if (cursor.type == RECORD_END)
            depth--;
        else if (depth == 1)
            read_sheet_record(reader, &cursor);
    }
    reader->sheet_bytes += cursor.record_end - reader->stream - offset;
    return reader->sheet_bytes <= reader->length;
}

/* ---- The workbook ---- */

static gboolean read_sheet(Reader *reader, Cursor *cursor)
{
    const gsize offset = take(cursor, 4);
    const gboolean is_hidden = (take(cursor, 1) & 3) != 0;
    const gboolean is_worksheet = take(cursor, 1) == 0;
    g_autofree char *name = take_string(reader, cursor, 1);
    if (!veil_workbook_begin_sheet(reader->book, name, is_hidden) || !is_worksheet)
        return reader->book->error == NULL;
    return read_cells(reader, offset) && veil_workbook_end_sheet(reader->book);
}

static gboolean read_global(Reader *reader, Cursor *cursor)
{
    if (cursor->type == RECORD_PASSWORD)
        return veil_workbook_refuse_protected(reader->book);
    if (cursor->type == RECORD_DATE_1904) {
        reader->book->is_1904 = take(cursor, 2) == 1;
    } else if (cursor->type == RECORD_CODE_PAGE) {
        reader->code_page = take(cursor, 2);
    } else if (cursor->type == RECORD_CELL_STYLE) {
        skip(cursor, 2);
        veil_styles_add_cell_style(&reader->styles, take(cursor, 2));
    } else if (cursor->type == RECORD_FORMAT) {
        const guint format = take(cursor, 2);
        g_autofree char *code = take_string(reader, cursor, reader->is_unicode ? 2 : 1);
        veil_styles_add_format(&reader->styles, format, code);
    } else if (cursor->type == RECORD_SHARED_STRINGS) {
        skip(cursor, 4);
        for (guint count = take(cursor, 4); count > 0 && has_more(cursor); count--) {
            g_autofree char *text = take_string(reader, cursor, 2);
            if (cursor->has_failed || !veil_workbook_share(reader->book, text))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_if_sheet(Reader *reader, Cursor *cursor)
{
    return cursor->type != RECORD_SHEET || read_sheet(reader, cursor);
}

/* Hands `each` the records that come before the sheets. */
static gboolean walk_globals(Reader *reader, gboolean (*each)(Reader *reader, Cursor *cursor))
{
    Cursor cursor = {.record_end = reader->stream, .end = reader->stream + reader->length};
    if (!next_record(&cursor) || cursor.type != RECORD_BEGIN)
        return FALSE;
    reader->is_unicode = take(&cursor, 2) == VERSION_8;
    while (next_record(&cursor) && !cursor.has_failed && veil_workbook_check(reader->book)) {
        if (cursor.type == RECORD_END)
            return TRUE;
        if (!each(reader, &cursor))
            break;
    }
    return FALSE;
}

/* An xlsx workbook with a password is wrapped in a compound file. */
static gboolean refuse_streamless(GBytes *bytes, VeilWorkbook *book)
{
    gboolean is_damaged = FALSE;
    g_autoptr(GBytes) keys = veil_compound_read_stream(bytes, "EncryptionInfo", &is_damaged);
    return keys != NULL ? veil_workbook_refuse_protected(book) : veil_workbook_refuse_other(book);
}

gboolean veil_xls_read(GBytes *bytes, const char *encoding, VeilWorkbook *book)
{
    gboolean is_damaged = FALSE;
    g_autoptr(GBytes) stream = veil_compound_read_stream(bytes, "Workbook", &is_damaged);
    if (stream == NULL && !is_damaged)
        stream = veil_compound_read_stream(bytes, "Book", &is_damaged);
    if (stream == NULL)
        return !is_damaged && refuse_streamless(bytes, book);
    Reader reader = {
        .book = book,
        .styles = veil_styles_new(),
        .stream = g_bytes_get_data(stream, NULL),
        .length = g_bytes_get_size(stream),
        .code_page = 1252,
        .encoding = encoding,
    };
    const gboolean is_read = reader.length > 0 && walk_globals(&reader, read_global) &&
                             walk_globals(&reader, read_if_sheet);
    veil_styles_clear(&reader.styles);
    return is_read;
}
