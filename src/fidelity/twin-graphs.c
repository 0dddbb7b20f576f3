#include "fidelity/twin-graphs.h"

#include "base/error.h"
#include "base/i18n.h"
#include "graph/nearest.h"

enum {
    LEAST_PATIENTS = 3,
    LARGEST_K = 20 /* at which homophily is measured, unless the graphs' own is larger */
};

static void clear_graphs(VeilTwinGraphs *graphs)
{
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++) {
        g_free(graphs->by_k[side]);
        veil_cohort_unref(graphs->drawn[side]);
    }
}

VEIL_DEFINE_SHARED(VeilTwinGraphs, veil_twin_graphs, clear_graphs)

static VeilCohort *link_patients(VeilAligned table, guint k, VeilJob *job, GError **error)
{
    const VeilAlignedColumn *outcome = &table.columns[table.width - 1];
    g_auto(VeilMatrix) features = veil_aligned_encode(table, table);
    g_autofree gint32 *labels = veil_aligned_list_labels(table);
    k = MIN(k, table.count - 1);
    g_autoptr(VeilGraph) graph = veil_graph_new_nearest_quietly(features, k, job, error);
    if (graph == NULL)
        return NULL;
    VeilCohort *cohort = veil_cohort_new_from_parts(features, labels, outcome->level_count, graph,
                                                    VEIL_GRAPH_NEAREST, k);
    g_strfreev(cohort->class_names);
    cohort->class_names = g_strdupv(outcome->levels);
    return cohort;
}

static gboolean measure(VeilTwinGraphs *graphs, VeilTwin side, VeilAligned table, VeilJob *job,
                        GError **error)
{
    g_autoptr(VeilCohort) cohort = link_patients(veil_aligned_head(table, graphs->measured),
                                                 MAX(graphs->k, LARGEST_K), job, error);
    if (cohort == NULL)
        return FALSE;
    const VeilHomophilyByK *by_k = graphs->by_k[side] = veil_homophily_by_k(
        cohort->graph, cohort->labels, cohort->class_count, graphs->k, job, error);
    for (guint step = 0; by_k != NULL && step < by_k->count; step++)
        if (by_k->k[step] == graphs->k)
            graphs->homophily[side] = by_k->overall[step];
    if (side == VEIL_TWIN_REAL)
        graphs->by_chance = veil_homophily_by_chance(cohort->labels, cohort->patient_count);
    return by_k != NULL;
}

VeilTwinGraphs *veil_twin_graphs_new(const VeilAligned tables[VEIL_TWIN_COUNT], guint k,
                                     VeilJob *job, GError **error)
{
    g_auto(VeilAligned) real =
        veil_aligned_keep_labelled(tables[VEIL_TWIN_REAL], VEIL_MOST_MEASURED_PATIENTS);
    g_auto(VeilAligned) made =
        veil_aligned_keep_labelled(tables[VEIL_TWIN_MADE], VEIL_MOST_MEASURED_PATIENTS);
    g_autoptr(VeilTwinGraphs) graphs = g_atomic_rc_box_new0(VeilTwinGraphs);
    graphs->measured = MIN(real.count, made.count);
    if (graphs->measured < LEAST_PATIENTS) {
        veil_fail(error, VEIL_ERROR_INPUT,
                  _("Too few patients have an outcome to compare a stand-in with them."));
        return NULL;
    }
    graphs->k = MIN(k, graphs->measured - 1);
    graphs->is_sample = real.count > VEIL_MOST_DRAWN_PATIENTS;
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++) {
        const VeilAligned table = side == VEIL_TWIN_REAL ? real : made;
        if (!measure(graphs, side, table, job, error))
            return NULL;
        graphs->drawn[side] =
            link_patients(veil_aligned_head(table, VEIL_MOST_DRAWN_PATIENTS), k, job, error);
        if (graphs->drawn[side] == NULL)
            return NULL;
    }
    return g_steal_pointer(&graphs);
}

static VeilPositions *start_beside_real(const VeilTwinGraphs *graphs, const VeilPositions *real)
{
    const VeilMatrix known = graphs->drawn[VEIL_TWIN_REAL]->features;
    const VeilMatrix made = graphs->drawn[VEIL_TWIN_MADE]->features;
    g_auto(VeilMatrix) products = veil_matrix_new(made.rows, known.rows);
    g_autofree float *squares = g_new0(float, known.rows);
    veil_matrix_multiply(VEIL_PRODUCT_ABT, made, known, 0, products);
    veil_matrix_dot_rows(known, known, squares);
    VeilPositions *start = g_atomic_rc_box_alloc(sizeof *start + made.rows * sizeof(VeilPoint));
    start->count = (guint32)made.rows;
    start->reach = real->reach;
    start->spacing = real->spacing;
    g_autoptr(VeilRandom) random = veil_random_new(0);
    for (size_t row = 0; row < made.rows; row++) {
        const float *product = veil_matrix_row(products, row);
        size_t nearest = 0;
        for (size_t other = 1; other < known.rows; other++)
            if (squares[other] - 2 * product[other] < squares[nearest] - 2 * product[nearest])
                nearest = other;
        /* Those who start at one place would never part. */
        start->points[row] = real->points[nearest];
        start->points[row].x += real->spacing * (float)(veil_random_uniform(random) - 0.5);
        start->points[row].y += real->spacing * (float)(veil_random_uniform(random) - 0.5);
    }
    return start;
}

VeilPositions *veil_twin_graphs_lay_out(const VeilTwinGraphs *graphs, const VeilPositions *real,
                                        double least_seconds, VeilJob *job, GError **error)
{
    const VeilCohort *cohort = graphs->drawn[real != NULL ? VEIL_TWIN_MADE : VEIL_TWIN_REAL];
    g_autoptr(VeilPositions) start = real != NULL ? start_beside_real(graphs, real) : NULL;
    const VeilLayoutRequest request = {cohort->graph, cohort->features, start, 0, least_seconds};
    return veil_lay_out(&request, job, error);
}
