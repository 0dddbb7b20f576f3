/* A reshaped table starts as a shallow copy of the file's, and owns whatever it has replaced. */
#include "table/reshape.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "table/levels.h"
#include "table/numbers.h"

#include <math.h>

gboolean veil_table_settings_reshape(const VeilTableSettings *settings)
{
    return settings->rename != NULL || settings->where != NULL || settings->group != NULL ||
           settings->per_patient != NULL || settings->visit == VEIL_VISIT_LAST ||
           settings->order_by != NULL || settings->outcome_from != NULL;
}

void veil_table_settings_forget_reshaping(VeilTableSettings *settings)
{
    static const char *const names[] = {"rename", "where",    "group",       "per-patient",
                                        "visit",  "order-by", "outcome-from"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        veil_setting_reset(veil_settings_find(veil_table_settings, names[i]), settings);
}

static VeilTable *copy_table(const VeilTable *file, const VeilTableSettings *settings)
{
    VeilTable *table = g_atomic_rc_box_dup(sizeof *file, (VeilTable *)file);
    table->file = veil_table_ref(file);
    table->words = g_string_chunk_new(256);
    table->notes = NULL;
    table->columns = g_memdup2(file->columns, file->column_count * sizeof *file->columns);
    for (guint32 i = 0; i < table->column_count; i++)
        table->columns[i].note = g_strdup(file->columns[i].note);
    veil_settings_copy(veil_table_settings, settings, &table->settings);
    return table;
}

/* ---- Names ---- */

static gboolean rename_column(VeilTable *table, const char *text, GError **error)
{
    VeilCondition parts = {0};
    if (strchr(text, '=') != NULL && !veil_condition_parse(table->file, text, &parts, error))
        return FALSE;
    if (parts.value == NULL || parts.relation != VEIL_IS || *parts.value == '\0')
        return veil_fail(error, VEIL_ERROR_SETTING, _("Give --rename as COLUMN=NAME."));
    char *name = g_strchomp(g_string_chunk_insert(table->words, parts.value));
    /* A column's old name stays usable, so no other column may take it. */
    for (guint32 i = 0; i < table->column_count; i++)
        if (i != parts.column && (g_str_equal(table->columns[i].name, name) ||
                                  g_str_equal(table->file->columns[i].name, name)))
            return veil_fail(error, VEIL_ERROR_SETTING,
                             _("Another column is called “%s”. Choose a different name."), name);
    table->columns[parts.column].file_name = table->file->columns[parts.column].name;
    table->columns[parts.column].name = name;
    return TRUE;
}

/* ---- Filters ---- */

static gboolean *filter_rows(const VeilTable *table, GPtrArray *notes, VeilJob *job, GError **error)
{
    g_autofree gboolean *passes = g_new(gboolean, table->row_count);
    for (guint32 row = 0; row < table->row_count; row++)
        passes[row] = TRUE;
    for (char **text = table->settings.where; text != NULL && *text != NULL; text++) {
        VeilCondition condition;
        g_autofree gboolean *meets = NULL;
        if (!veil_condition_parse(table, *text, &condition, error) ||
            (meets = veil_condition_test(table, &condition, notes, job, error)) == NULL)
            return NULL;
        guint32 left = 0;
        for (guint32 row = 0; row < table->row_count; row++)
            left += passes[row] &= meets[row];
        if (left == 0)
            return veil_fail_null(
                error, VEIL_ERROR_INPUT,
                _("No row is left after the condition “%s”. Change it or remove it."), *text);
    }
    return g_steal_pointer(&passes);
}

/* ---- Groups ---- */

const char *veil_table_begin_group(VeilTable *table, const char *text, VeilCondition *condition,
                                   GError **error)
{
    g_autofree char *name = NULL;
    if (!veil_condition_parse_named(table, text, &name, condition, error))
        return NULL;
    if (veil_cell_is_missing(name))
        return veil_fail_null(
            error, VEIL_ERROR_SETTING,
            _("A group called “%s” would be read as missing. Choose another name."), name);
    VeilColumn *column = &table->columns[condition->column];
    if (column->cells == NULL)
        column->cells = g_new0(const char *, table->row_count);
    return g_string_chunk_insert_const(table->words, name);
}

/* Puts the group's name into the cells that meet its condition and have no group yet. */
static gboolean mark_group(VeilTable *table, const char *text, GPtrArray *notes, VeilJob *job,
                           GError **error)
{
    VeilCondition condition;
    const char *word = veil_table_begin_group(table, text, &condition, error);
    if (word == NULL)
        return FALSE;
    g_autofree gboolean *meets = veil_condition_test(table->file, &condition, notes, job, error);
    if (meets == NULL)
        return FALSE;
    const VeilColumn *column = &table->columns[condition.column];
    /* "Not 0" must not give an outcome to those who have none; only "COLUMN=" may. */
    const gboolean wants_missing = condition.relation == VEIL_IS;
    for (guint32 row = 0; row < table->row_count; row++)
        if (meets[row] && column->cells[row] == NULL &&
            (wants_missing || !veil_table_is_missing(table->file, row, condition.column)))
            column->cells[row] = word;
    return TRUE;
}

static const char *spell_value(VeilTable *table, guint32 row, guint32 index)
{
    const VeilColumn *column = &table->file->columns[index];
    if (veil_table_is_missing(table->file, row, index))
        return "";
    if (column->type == VEIL_COLUMN_NUMBER)
        return g_string_chunk_insert_const(table->words,
                                           veil_number_print(column->numbers[row]).text);
    return column->type == VEIL_COLUMN_CATEGORY ? column->levels.names[column->levels.of_rows[row]]
                                                : veil_table_cell(table->file, row, index);
}

/* Values that no group took stay as they were. */
static gboolean make_category(VeilTable *table, guint32 index, VeilJob *job, GError **error)
{
    VeilColumn *column = &table->columns[index];
    for (guint32 row = 0; row < table->row_count; row++) {
        if (row % 4096 == 0 && !veil_job_check(job, error))
            return FALSE;
        if (column->cells[row] == NULL)
            column->cells[row] = spell_value(table, row, index);
    }
    g_autoptr(VeilTally) tally = veil_tally_new(table, index, NULL, VEIL_DECIMAL_POINT, job, error);
    if (tally == NULL)
        return FALSE;
    for (guint32 i = 0; i < tally->count; i++)
        if (tally->spellings[i].kind == VEIL_SPELLING_MISSING && *tally->spellings[i].text != '\0')
            tally->spellings[i].kind = VEIL_SPELLING_WORD;
    veil_tally_recount(tally);
    column->type = VEIL_COLUMN_CATEGORY;
    column->is_identifier = FALSE;
    column->numbers = NULL;
    column->mean = NAN;
    column->missing_count = tally->rows[VEIL_SPELLING_MISSING];
    veil_column_fill_levels(column, tally);
    return TRUE;
}

static gboolean group_values(VeilTable *table, GPtrArray *notes, VeilJob *job, GError **error)
{
    for (char **text = table->settings.group; text != NULL && *text != NULL; text++)
        if (!mark_group(table, *text, notes, job, error))
            return FALSE;
    for (guint32 i = 0; i < table->column_count; i++)
        if (table->columns[i].cells != NULL && !make_category(table, i, job, error))
            return FALSE;
    return TRUE;
}

/* ---- Dropping rows ---- */

static void keep_numbers(VeilColumn *column, const guint32 *rows, guint32 count)
{
    const double *all = column->numbers;
    g_autofree double *recorded = g_new(double, count);
    guint32 filled = 0;
    long double sum = 0;
    column->numbers = g_new(double, count);
    for (guint32 i = 0; i < count; i++) {
        column->numbers[i] = all[rows[i]];
        if (!isnan(all[rows[i]]))
            sum += recorded[filled++] = all[rows[i]];
    }
    column->mean = filled > 0 ? (double)(sum / filled) : NAN;
    column->distinct_count = veil_sort_distinct(recorded, filled);
}

static void keep_levels(VeilColumn *column, const guint32 *rows, guint32 count)
{
    const VeilLevels all = column->levels;
    VeilLevels kept = {.names = g_new0(char *, all.count + 1),
                       .sizes = g_new0(guint32, all.count + 1),
                       .of_rows = g_new(gint32, count)};
    g_autofree gint32 *places = g_new(gint32, all.count + 1);
    for (guint32 i = 0; i < count; i++)
        if (all.of_rows[rows[i]] != VEIL_NO_LEVEL)
            kept.sizes[all.of_rows[rows[i]]]++;
    for (guint32 level = 0; level < all.count; level++) {
        places[level] = (gint32)kept.count;
        if (kept.sizes[level] > 0) {
            kept.sizes[kept.count] = kept.sizes[level];
            kept.names[kept.count++] = g_strdup(all.names[level]);
        }
    }
    for (guint32 i = 0; i < count; i++) {
        const gint32 level = all.of_rows[rows[i]];
        kept.of_rows[i] = level == VEIL_NO_LEVEL ? level : places[level];
    }
    column->levels = kept;
    column->distinct_count = kept.count;
}

static guint32 count_texts(const VeilTable *table, guint32 index, const guint32 *rows,
                           guint32 count)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 i = 0; i < count; i++)
        if (!veil_table_is_missing(table, rows[i], index))
            g_hash_table_add(texts, (char *)veil_table_cell(table, rows[i], index));
    return g_hash_table_size(texts);
}

/* The column keeps the type that all of the file's rows gave it. */
static void keep_cells(VeilTable *table, guint32 index, const VeilRowFilter *selection)
{
    const gboolean is_outcome = index == selection->outcome;
    const guint32 *rows = is_outcome ? selection->outcome_rows : selection->rows;
    const guint32 count = selection->count;
    VeilColumn kept = table->columns[index];
    kept.cells = is_outcome || kept.cells != NULL ? g_new(const char *, count) : NULL;
    kept.missing_count = 0;
    for (guint32 i = 0; i < count; i++) {
        kept.missing_count += veil_table_is_missing(table, rows[i], index);
        if (kept.cells != NULL)
            kept.cells[i] = veil_table_cell(table, rows[i], index);
    }
    if (kept.type == VEIL_COLUMN_NUMBER)
        keep_numbers(&kept, rows, count);
    else if (kept.type == VEIL_COLUMN_CATEGORY)
        keep_levels(&kept, rows, count);
    else
        kept.distinct_count = count_texts(table, index, rows, count);
    veil_column_clear_unshared(&table->columns[index], &table->file->columns[index]);
    table->columns[index] = kept;
}

gboolean veil_table_keep_rows(VeilTable *table, const VeilRowFilter *selection, GPtrArray *notes,
                              VeilJob *job, GError **error)
{
    if (selection->count == table->row_count)
        return TRUE;
    for (guint32 i = 0; i < table->column_count; i++) {
        if (!veil_job_check(job, error))
            return FALSE;
        keep_cells(table, i, selection);
    }
    veil_add_note(notes,
                  ngettext("%s of the file’s %s rows is kept.",
                           "%s of the file’s %s rows are kept.", selection->count),
                  veil_number_show_count(selection->count).text,
                  veil_number_show_count(table->row_count).text);
    table->row_count = selection->count;
    table->grid_rows = g_new(guint32, selection->count);
    for (guint32 i = 0; i < selection->count; i++)
        table->grid_rows[i] = table->file->grid_rows[selection->rows[i]];
    return TRUE;
}

VeilTable *veil_table_begin_reshaping(const VeilTable *file, const VeilTableSettings *settings,
                                      GPtrArray *notes, GError **error)
{
    g_assert(file->file == NULL);
    g_autoptr(VeilTable) table = copy_table(file, settings);
    for (char **note = file->notes; *note != NULL; note++)
        g_ptr_array_add(notes, g_strdup(*note));
    for (char **text = settings->rename; text != NULL && *text != NULL; text++)
        if (!rename_column(table, *text, error))
            return NULL;
    return g_steal_pointer(&table);
}

VeilTable *veil_table_reshape(const VeilTable *file, const VeilTableSettings *settings,
                              VeilJob *job, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(VeilTable) table = veil_table_begin_reshaping(file, settings, notes, error);
    if (table == NULL)
        return NULL;
    g_autofree gboolean *passes = filter_rows(table, notes, job, error);
    g_auto(VeilRowFilter) selection = {0};
    if (passes == NULL || !group_values(table, notes, job, error) ||
        !veil_table_select_rows(table, passes, &selection, notes, job, error) ||
        !veil_table_keep_rows(table, &selection, notes, job, error))
        return NULL;
    g_ptr_array_add(notes, NULL);
    table->notes = (GStrv)g_ptr_array_steal(notes, NULL);
    return g_steal_pointer(&table);
}
