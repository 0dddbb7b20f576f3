#include "explore/likeness.h"

#include "base/i18n.h"
#include "cohort/similarity.h"

#include <math.h>

enum {
    MAX_CELLS = 200000,
    MIN_SAMPLE = 20,
    MAX_SAMPLE = 1000,
};

static VeilLikeness measure(const VeilVariable *variable, guint32 patient, guint32 sample)
{
    const VeilCohort *cohort = variable->cohort;
    const double own = veil_variable_get(variable, patient);
    VeilLikeness likeness = {variable->column, NAN, INFINITY, -INFINITY, 0, 0};
    if (isnan(own))
        return likeness;
    double near = 0;
    for (guint32 i = 0; i < MIN(veil_graph_degree(cohort->graph, patient), sample); i++) {
        const double value =
            veil_variable_get(variable, veil_graph_neighbours(cohort->graph, patient)[i]);
        if (isnan(value))
            continue;
        near += veil_variable_measure_gap(variable, own, value);
        likeness.low = MIN(likeness.low, value);
        likeness.high = MAX(likeness.high, value);
        likeness.same += value == own;
        likeness.known++;
    }
    double far = 0;
    double count = 0;
    double mean = 0;
    double squares = 0;
    const guint32 taken = MIN(sample, cohort->patient_count);
    for (guint64 i = 0; i < taken; i++) {
        const double value =
            veil_variable_get(variable, (guint32)(i * cohort->patient_count / taken));
        if (isnan(value))
            continue;
        far += veil_variable_measure_gap(variable, own, value);
        const double step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
    }
    const double unit = variable->type == VEIL_COLUMN_NUMBER ? sqrt(squares / count) : 1;
    /* Halved, or an outlier would seem alike in the column where they are far from everybody. */
    likeness.closeness = (far / count / 2 - near / likeness.known) / unit;
    return likeness;
}

static int compare_likenesses(gconstpointer a, gconstpointer b)
{
    const double one = ((const VeilLikeness *)a)->closeness;
    const double other = ((const VeilLikeness *)b)->closeness;
    return (one < other) - (one > other);
}

GArray *veil_find_likenesses(const VeilCohort *cohort, guint32 patient)
{
    g_autoptr(GArray) columns =
        cohort->table != NULL ? veil_cohort_list_similar_columns(cohort, NULL) : NULL;
    const guint32 count = columns != NULL ? columns->len : veil_cohort_count_variables(cohort);
    const guint32 sample = CLAMP(MAX_CELLS / MAX(count, 1), MIN_SAMPLE, MAX_SAMPLE);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(VeilLikeness));
    for (guint32 i = 0; i < count; i++) {
        g_autoptr(VeilVariable) variable = veil_variable_new_column(
            cohort, columns != NULL ? g_array_index(columns, guint32, i) : i);
        const VeilLikeness likeness = measure(variable, patient, sample);
        if (isfinite(likeness.closeness) && likeness.closeness > 0)
            g_array_append_val(found, likeness);
    }
    g_array_sort(found, compare_likenesses);
    return found;
}

char *veil_likeness_describe(const VeilLikeness *likeness, const VeilVariable *variable,
                             guint32 patient)
{
    g_autofree char *own = veil_variable_show(variable, patient);
    if (variable->type != VEIL_COLUMN_NUMBER || likeness->same == likeness->known)
        return g_strdup_printf(ngettext("%s, like %u of %u neighbour",
                                        "%s, like %u of %u neighbours", likeness->known),
                               own, likeness->same, likeness->known);
    g_autofree char *low = veil_variable_show_number(variable, likeness->low);
    g_autofree char *high = veil_variable_show_number(variable, likeness->high);
    if (g_str_equal(low, high))
        return g_strdup_printf(_("%s; neighbours %s"), own, low);
    /* Translators: a patient's value, and the least and greatest of their neighbours'. */
    return g_strdup_printf(_("%s; neighbours %s to %s"), own, low, high);
}
