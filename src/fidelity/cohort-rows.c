#include "fidelity/cohort-rows.h"

#include "base/error.h"
#include "base/i18n.h"
#include "cohort/similarity.h"
#include "ranges/declared.h"
#include "release/template.h"

VeilRows *veil_cohort_declare_rows(const VeilCohort *cohort, VeilJob *job, GError **error)
{
    if (veil_cohort_has_ranges(cohort))
        return veil_rows_ref(cohort->declared.rows);
    const VeilTable *table = cohort->table;
    g_autoptr(GArray) columns = veil_cohort_list_feature_columns(cohort);
    g_autoptr(VeilRanges) names = veil_ranges_new(table->name);
    guint before_outcome = 0;
    for (guint i = 0; i < columns->len; i++) {
        const guint32 column = g_array_index(columns, guint32, i);
        if (column < table->column_count)
            veil_ranges_add_template_line(names, table, column);
        before_outcome = column < cohort->outcome_column ? names->rows->len : before_outcome;
    }
    if (names->rows->len == 0 || cohort->outcome_column == VEIL_UNSET) {
        veil_fail(error, VEIL_ERROR_INPUT,
                  _("A stand-in needs an outcome and at least one other column."));
        return NULL;
    }
    g_autoptr(VeilMisfits) misfits = veil_misfits_new();
    const VeilDeclaration declaration = {names, VEIL_UNSET, .misfits = misfits};
    VeilRows *rows = veil_table_declare(table, &declaration, job, error);
    if (rows == NULL)
        return NULL;
    rows->outcome = g_strdup(table->columns[cohort->outcome_column].name);
    rows->outcome_place = before_outcome;
    rows->class_count = cohort->class_count;
    rows->class_names = g_strdupv(cohort->class_names);
    rows->labels = g_memdup2(cohort->labels, rows->count * sizeof *rows->labels);
    return rows;
}
