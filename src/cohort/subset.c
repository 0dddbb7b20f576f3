#include "cohort/subset.h"

#include "cohort/similarity.h"

#include <math.h>

#define DELETED G_MAXUINT32

/* A standardised number is below zero for somebody, and a category's 0 or 1 never is. */
static gboolean is_number(VeilMatrix features, size_t feature)
{
    for (size_t row = 0; row < features.rows; row++)
        if (veil_matrix_row(features, row)[feature] < 0)
            return TRUE;
    return FALSE;
}

static void standardise(VeilMatrix features, size_t feature)
{
    double mean = 0;
    double squares = 0;
    for (size_t row = 0; row < features.rows; row++) {
        const double value = veil_matrix_row(features, row)[feature];
        const double step = value - mean;
        mean += step / ((double)row + 1);
        squares += step * (value - mean);
    }
    const double scale = squares > 0 ? sqrt((double)features.rows / squares) : 0;
    for (size_t row = 0; row < features.rows; row++) {
        float *value = &veil_matrix_row(features, row)[feature];
        *value = (float)((*value - mean) * scale);
    }
}

static VeilGraph *keep_links(const VeilGraph *whole, const guint32 *patients, guint32 count)
{
    g_autofree guint32 *places = g_new(guint32, whole->node_count);
    for (guint32 node = 0; node < whole->node_count; node++)
        places[node] = DELETED;
    for (guint32 i = 0; i < count; i++)
        places[patients[i]] = i;
    g_autoptr(GArray) edges = g_array_sized_new(FALSE, FALSE, sizeof(VeilEdge), count);
    for (guint32 reader = 0; reader < count; reader++)
        for (guint32 i = 0; i < veil_graph_degree(whole, patients[reader]); i++) {
            const VeilEdge edge = {reader,
                                   places[veil_graph_neighbours(whole, patients[reader])[i]]};
            if (edge.read != DELETED)
                g_array_append_val(edges, edge);
        }
    return veil_graph_new_from_edges(count, &g_array_index(edges, VeilEdge, 0), edges->len);
}

VeilCohort *veil_cohort_new_subset(const VeilCohort *cohort, const guint32 *patients, guint32 count,
                                   VeilJob *job, GError **error)
{
    g_auto(VeilMatrix) features = veil_matrix_new(count, cohort->features.columns);
    veil_matrix_gather(cohort->features, patients, features);
    for (size_t feature = 0; cohort->table != NULL && feature < features.columns; feature++) {
        if (!veil_job_check(job, error))
            return NULL;
        if (is_number(cohort->features, feature))
            standardise(features, feature);
    }
    g_autoptr(VeilGraph) graph =
        cohort->graph_kind == VEIL_GRAPH_NEAREST
            ? veil_cohort_find_nearest_among(cohort, patients, features, MIN(cohort->k, count - 1),
                                             job, error)
            : keep_links(cohort->graph, patients, count);
    if (graph == NULL)
        return NULL;

    g_autofree gint32 *labels = g_new(gint32, count);
    for (guint32 i = 0; i < count; i++)
        labels[i] = cohort->labels[patients[i]];
    VeilCohort *subset = veil_cohort_new_from_parts(features, labels, cohort->class_count, graph,
                                                    cohort->graph_kind, cohort->k);
    subset->has_repeated_patients = cohort->has_repeated_patients;
    if (veil_cohort_has_ranges(cohort))
        subset->declared.rows = veil_rows_new_subset(cohort->declared.rows, patients, count);
    return subset;
}
