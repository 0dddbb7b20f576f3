#include "table/tally.h"

#include "base/number.h"
#include "table/grid.h"

#include <math.h>

enum {
    CHECK_ROWS = 4096,
};

typedef struct {
    const char *text;
    gboolean is_kept;
    VeilCellNumber number;
    double low; /* both NaN unless it is a span, such as 97..99 or ..0 */
    double high;
} Code;

static gboolean read_end(const char *text, double open, double *end)
{
    *end = open;
    return *text == '\0' || veil_number_parse(text, end);
}

static void read_span(Code *code)
{
    g_auto(GStrv) ends = g_strsplit(code->text, "..", 2);
    if (g_strv_length(ends) < 2 || strlen(code->text) == 2 ||
        !read_end(ends[0], -INFINITY, &code->low) || !read_end(ends[1], INFINITY, &code->high))
        code->low = code->high = NAN;
}

static GArray *read_codes(const GPtrArray *texts)
{
    GArray *codes = g_array_new(FALSE, FALSE, sizeof(Code));
    for (guint i = 0; texts != NULL && i < texts->len; i++) {
        const char *text = texts->pdata[i];
        Code code = {.is_kept = text[0] == '!' && text[1] != '\0'};
        code.text = text + code.is_kept;
        veil_cell_read_number(code.text, &code.number);
        read_span(&code);
        g_array_append_val(codes, code);
    }
    return codes;
}

/* -9999 also stands for -9999.0, but 999 never for 999,5 or <999. */
static gboolean matches(const Code *code, const VeilSpelling *spelling)
{
    const VeilCellNumber *cell = &spelling->number;
    const double value = isnan(cell->with_point) ? cell->with_comma : cell->with_point;
    return g_ascii_strcasecmp(code->text, spelling->text) == 0 ||
           (spelling->alias != NULL && g_ascii_strcasecmp(code->text, spelling->alias) == 0) ||
           (value >= code->low && value <= code->high) ||
           (value == code->number.with_point && cell->is_bound == code->number.is_bound &&
            g_str_equal(cell->unit, code->number.unit));
}

static VeilCellNumber read_exact(const char *text)
{
    double value = NAN;
    if (!veil_number_parse(text, &value))
        value = NAN;
    return (VeilCellNumber){.with_point = value, .with_comma = value, .unit = ""};
}

gboolean veil_codes_cover(const GPtrArray *codes, const char *text)
{
    g_autoptr(GArray) own = read_codes(codes);
    const VeilSpelling spelling = {.text = text, .number = read_exact(text)};
    for (guint i = 0; i < own->len; i++)
        if (matches(&g_array_index(own, Code, i), &spelling))
            return TRUE;
    return FALSE;
}

static VeilSpelling read_spelling(const char *text, gboolean is_exact,
                                  const VeilDeclaredColumn *declared, VeilDecimal marks)
{
    VeilSpelling spelling = {.text = text, .kind = VEIL_SPELLING_WORD};
    if (declared != NULL && (spelling.alias = g_hash_table_lookup(declared->codes, text)) != NULL) {
        spelling.number = read_exact(spelling.alias);
        spelling.is_label = !isnan(spelling.number.with_point);
        return spelling;
    }
    if (declared != NULL)
        spelling.alias = g_hash_table_lookup(declared->labels, text);
    if (is_exact) {
        spelling.number = read_exact(text);
    } else {
        veil_cell_read_number(text, &spelling.number);
        if (!(marks & VEIL_DECIMAL_POINT))
            spelling.number.with_point = NAN;
        if (!(marks & VEIL_DECIMAL_COMMA))
            spelling.number.with_comma = NAN;
    }
    if (!isnan(spelling.number.with_point) || !isnan(spelling.number.with_comma))
        spelling.kind = VEIL_SPELLING_NUMBER;
    return spelling;
}

static VeilSpelling examine(const char *text, gboolean is_exact, const VeilDeclaredColumn *declared,
                            const GArray *codes, VeilDecimal marks)
{
    VeilSpelling spelling = read_spelling(text, is_exact, declared, marks);
    gboolean is_missing = veil_cell_is_missing(text);
    if (declared != NULL)
        is_missing = (is_missing && !g_hash_table_contains(declared->values, text)) ||
                     g_hash_table_contains(declared->missing, text);
    for (guint i = 0; i < codes->len; i++) {
        const Code *code = &g_array_index(codes, Code, i);
        if (matches(code, &spelling)) {
            spelling.is_kept = code->is_kept;
            is_missing = !code->is_kept;
        }
    }
    if (is_missing)
        spelling.kind = VEIL_SPELLING_MISSING;
    return spelling;
}

VeilTally *veil_tally_new(const VeilTable *table, guint32 column, const GPtrArray *codes,
                          VeilDecimal marks, VeilJob *job, GError **error)
{
    const VeilDeclaredColumn *declared = veil_grid_declared(table->grid, column);
    g_autoptr(GArray) own_codes = read_codes(codes);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(VeilTally) tally = g_new(VeilTally, 1);
    *tally = (VeilTally){
        .table = table,
        .column = column,
        .codes = codes,
        .spellings = g_new(VeilSpelling, table->row_count),
        .of_rows = g_new(guint32, table->row_count),
    };
    for (guint32 row = 0; row < table->row_count; row++) {
        if (row % CHECK_ROWS == 0 && !veil_job_check(job, error))
            return NULL;
        const char *text = veil_table_cell(table, row, column);
        /* With its mark, an exact 1.234 differs from a typed one. */
        const gboolean is_exact = veil_grid_is_exact(table->grid, text);
        const char *key = text - is_exact;
        guint32 place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place == 0) {
            place = ++tally->count;
            tally->spellings[place - 1] = examine(text, is_exact, declared, own_codes, marks);
            tally->spellings[place - 1].first_row = row;
            g_hash_table_insert(places, (char *)key, GUINT_TO_POINTER(place));
        }
        tally->spellings[place - 1].count++;
        tally->of_rows[row] = place - 1;
    }
    veil_tally_recount(tally);
    return g_steal_pointer(&tally);
}

void veil_tally_free(VeilTally *tally)
{
    g_free(tally->spellings);
    g_free(tally->of_rows);
    g_free(tally);
}

void veil_tally_recount(VeilTally *tally)
{
    memset(tally->distinct, 0, sizeof tally->distinct);
    memset(tally->rows, 0, sizeof tally->rows);
    for (guint32 i = 0; i < tally->count; i++) {
        tally->distinct[tally->spellings[i].kind]++;
        tally->rows[tally->spellings[i].kind] += tally->spellings[i].count;
    }
}

guint32 veil_tally_line(const VeilTally *tally, const VeilSpelling *spelling)
{
    return veil_grid_row(tally->table->grid, tally->table->grid_rows[spelling->first_row])->line;
}
