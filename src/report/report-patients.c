#include "report/report-patients.h"

#include "base/number.h"
#include "cohort/similarity.h"
#include "table/cell.h"

enum {
    FEW_VALUES = 5
};

VeilReportPatients veil_report_patients_of_source(const VeilReportSource *source)
{
    const VeilRows *rows = source->intake->rows;
    return (VeilReportPatients){.count = rows->count,
                                .outcome = rows->outcome,
                                .class_count = rows->class_count,
                                .class_names = rows->class_names,
                                .labels = rows->labels,
                                .column_count = rows->dictionary->rows->len,
                                .source = source};
}

VeilReportPatients veil_report_patients_of_cohort(const VeilCohort *cohort)
{
    VeilReportPatients patients = {.count = cohort->patient_count,
                                   .class_count = cohort->class_count,
                                   .class_names = cohort->class_names,
                                   .labels = cohort->labels,
                                   .column_count = cohort->used_column_count,
                                   .are_rows = cohort->has_repeated_patients,
                                   .table = cohort->table};
    if (cohort->table == NULL)
        return patients;
    patients.outcome = cohort->table->columns[cohort->outcome_column].name;
    /* A model that is given public ranges reads every column that they list. */
    patients.columns = cohort->declared.columns != NULL ? g_array_ref(cohort->declared.columns)
                                                        : veil_cohort_list_feature_columns(cohort);
    patients.column_count = patients.columns->len;
    return patients;
}

void veil_report_patients_clear(VeilReportPatients *patients)
{
    g_clear_pointer(&patients->columns, g_array_unref);
}

static const VeilColumn *get_column(const VeilReportPatients *patients, guint32 column)
{
    return &patients->table->columns[g_array_index(patients->columns, guint32, column)];
}

const char *veil_report_patients_name_column(const VeilReportPatients *patients, guint32 column)
{
    return patients->source != NULL ? veil_ranges_get(patients->source->dictionary, column)->column
                                    : get_column(patients, column)->name;
}

static void read_guessed(const VeilColumn *column, guint32 count, VeilCharacteristic *variable)
{
    if (column->type == VEIL_COLUMN_NUMBER) {
        variable->numbers = g_memdup2(column->numbers, count * sizeof(double));
    } else if (column->type == VEIL_COLUMN_CATEGORY) {
        memcpy(variable->levels, column->levels.of_rows, count * sizeof(gint32));
        for (guint32 level = 0; level < column->levels.count; level++)
            g_ptr_array_add(variable->values, g_strdup(column->levels.names[level]));
    }
}

/* Goes by the words, since different ones may share a bucket. */
static void read_words(const VeilRows *rows, guint32 column, VeilCharacteristic *variable)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint32 row = 0; row < rows->count && rows->words != NULL; row++) {
        const char *word = rows->words[(size_t)row * rows->dictionary->rows->len + column];
        if (word == NULL)
            continue;
        g_autofree char *key = veil_cell_fold(word);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place == 0) {
            g_ptr_array_add(variable->values, g_strdup(word));
            place = variable->values->len;
            g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
        }
        variable->levels[row] = (gint32)place - 1;
    }
}

gboolean veil_rows_hold_numbers(const VeilRows *rows, guint32 column)
{
    const VeilRange *range = veil_ranges_get(rows->dictionary, column);
    if (range->type != VEIL_UNSET)
        return range->type == VEIL_COLUMN_NUMBER;
    gint64 lead = 0;
    for (guint32 row = 0; row < rows->count; row++)
        lead += !isnan(veil_rows_get_numbers(rows, row)[column])
                    ? 1
                    : -(veil_rows_get_codes(rows, row)[column] >= 0);
    return lead >= 0;
}

static void read_declared(const VeilReportSource *source, guint32 column,
                          VeilCharacteristic *variable)
{
    const VeilRows *rows = source->intake->rows;
    const VeilRange *range = veil_ranges_get(rows->dictionary, column);
    if (range->categories != NULL) {
        for (guint32 row = 0; row < rows->count; row++)
            variable->levels[row] = veil_rows_get_codes(rows, row)[column];
        for (char **name = range->categories; *name != NULL; name++)
            g_ptr_array_add(variable->values, g_strdup(*name));
    } else if (!veil_rows_hold_numbers(rows, column)) {
        read_words(rows, column, variable);
    } else {
        variable->unit = g_strcmp0(range->unit, VEIL_ANY_UNIT) != 0 ? range->unit : NULL;
        variable->numbers = g_new(double, rows->count + 1);
        for (guint32 row = 0; row < rows->count; row++)
            variable->numbers[row] = veil_rows_get_numbers(rows, row)[column];
    }
}

/* Such numbers are mostly codes, whose median would say nothing. */
static void count_if_few_valued(VeilCharacteristic *variable, guint32 count)
{
    double values[FEW_VALUES];
    guint found = 0;
    for (;; found++) {
        const double last = found > 0 ? values[found - 1] : -INFINITY;
        double next = INFINITY;
        for (guint32 row = 0; row < count; row++)
            next = variable->numbers[row] > last ? fmin(next, variable->numbers[row]) : next;
        if (isinf(next))
            break;
        if (found == FEW_VALUES)
            return;
        values[found] = next;
    }
    for (guint level = 0; level < found; level++) {
        g_ptr_array_add(variable->values, g_strdup(veil_number_show(values[level], 4).text));
        for (guint32 row = 0; row < count; row++)
            if (variable->numbers[row] == values[level])
                variable->levels[row] = (gint32)level;
    }
    g_clear_pointer(&variable->numbers, g_free);
}

VeilCharacteristic veil_report_patients_read(const VeilReportPatients *patients, guint32 column)
{
    VeilCharacteristic variable = {.name = veil_report_patients_name_column(patients, column),
                                   .levels = g_new(gint32, patients->count + 1),
                                   .values = g_ptr_array_new_with_free_func(g_free)};
    for (guint32 row = 0; row < patients->count; row++)
        variable.levels[row] = VEIL_NO_LEVEL;
    if (patients->source != NULL)
        read_declared(patients->source, column, &variable);
    else
        read_guessed(get_column(patients, column), patients->count, &variable);
    if (variable.numbers != NULL)
        count_if_few_valued(&variable, patients->count);
    return variable;
}

void veil_characteristic_clear(VeilCharacteristic *variable)
{
    g_free(variable->numbers);
    g_free(variable->levels);
    g_clear_pointer(&variable->values, g_ptr_array_unref);
}
