#include "table/levels.h"

#include "base/i18n.h"
#include "base/number.h"
#include "table/numbers.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double number; /* infinite for a word, so that numbers come first and in their order */
    char *key;
    const VeilSpelling *spelling;
} Entry;

static VeilLevels new_levels(guint32 most, guint32 rows)
{
    return (VeilLevels){
        .names = g_new0(char *, most + 1),
        .sizes = g_new0(guint32, most),
        .of_rows = g_new(gint32, rows),
    };
}

static int compare_levels(const Entry *a, const Entry *b)
{
    const int order = veil_compare_numbers(&a->number, &b->number);
    return order != 0 ? order : strcmp(a->key, b->key);
}

/* Within a level, the commonest spelling comes first, and the earliest of those. */
static int compare_entries(const void *a, const void *b)
{
    const VeilSpelling *first = ((const Entry *)a)->spelling;
    const VeilSpelling *second = ((const Entry *)b)->spelling;
    const int order = compare_levels(a, b);
    if (order != 0)
        return order;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return (first > second) - (first < second);
}

/* "Male." is "Male" and 3.0 is 3, but as codes 250.1 and 250.10 differ, and so do 038 and 38. */
static Entry make_entry(const VeilSpelling *spelling, gboolean has_words)
{
    Entry entry = {.number = INFINITY, .key = veil_cell_fold(spelling->text), .spelling = spelling};
    veil_number_parse(spelling->is_label ? spelling->alias : spelling->text, &entry.number);
    char *point = strchr(entry.key, '.');
    if (point != NULL && point > entry.key &&
        point[1 + (has_words ? 0 : strspn(point + 1, "0"))] == '\0')
        *point = '\0';
    return entry;
}

static void note_merged(VeilColumn *column, const char *spelling, const char *level)
{
    g_autofree char *quoted_spelling = veil_cell_abridge(spelling);
    g_autofree char *quoted_level = veil_cell_abridge(level);
    veil_column_add_note(column, _("In “%s”, spellings such as “%s” and “%s” count as one value."),
                         column->name, quoted_level, quoted_spelling);
}

void veil_column_fill_levels(VeilColumn *column, const VeilTally *tally)
{
    g_autofree Entry *entries = g_new(Entry, tally->count);
    g_autofree gint32 *of_spellings = g_new(gint32, tally->count);
    guint32 count = 0;
    for (guint32 i = 0; i < tally->count; i++) {
        of_spellings[i] = VEIL_NO_LEVEL;
        if (tally->spellings[i].kind != VEIL_SPELLING_MISSING)
            entries[count++] =
                make_entry(&tally->spellings[i], tally->distinct[VEIL_SPELLING_WORD] > 0);
    }
    qsort(entries, count, sizeof *entries, compare_entries);

    VeilLevels levels = new_levels(count, tally->table->row_count);
    for (guint32 i = 0; i < count; i++) {
        const VeilSpelling *spelling = entries[i].spelling;
        if (i == 0 || compare_levels(&entries[i - 1], &entries[i]) != 0)
            levels.names[levels.count++] = g_strdup(spelling->text);
        else if (i == levels.count && !g_str_equal(spelling->text, entries[i - 1].spelling->text))
            note_merged(column, spelling->text, levels.names[levels.count - 1]);
        levels.sizes[levels.count - 1] += spelling->count;
        of_spellings[spelling - tally->spellings] = (gint32)levels.count - 1;
    }
    for (guint32 i = 0; i < count; i++)
        g_free(entries[i].key);
    for (guint32 row = 0; row < tally->table->row_count; row++)
        levels.of_rows[row] = of_spellings[tally->of_rows[row]];
    column->levels = levels;
    column->distinct_count = levels.count;
}

static VeilLevels find_number_levels(const double *numbers, guint32 rows)
{
    g_autofree double *values = g_new(double, rows);
    guint32 count = 0;
    for (guint32 row = 0; row < rows; row++)
        if (!isnan(numbers[row]))
            values[count++] = numbers[row];
    count = veil_sort_distinct(values, count);

    VeilLevels levels = new_levels(count, rows);
    for (; levels.count < count; levels.count++)
        levels.names[levels.count] = g_strdup(veil_number_print(values[levels.count]).text);
    for (guint32 row = 0; row < rows; row++) {
        levels.of_rows[row] = VEIL_NO_LEVEL;
        if (!isnan(numbers[row])) {
            const double *found =
                bsearch(&numbers[row], values, count, sizeof *values, veil_compare_numbers);
            levels.of_rows[row] = (gint32)(found - values);
            levels.sizes[found - values]++;
        }
    }
    return levels;
}

VeilLevels veil_table_get_levels(const VeilTable *table, guint32 column)
{
    const VeilColumn *own = &table->columns[column];
    g_assert(own->type != VEIL_COLUMN_TEXT);
    if (own->type == VEIL_COLUMN_NUMBER)
        return find_number_levels(own->numbers, table->row_count);
    return (VeilLevels){
        .count = own->levels.count,
        .names = g_strdupv(own->levels.names),
        .sizes = g_memdup2(own->levels.sizes, own->levels.count * sizeof(guint32)),
        .of_rows = g_memdup2(own->levels.of_rows, table->row_count * sizeof(gint32)),
    };
}
