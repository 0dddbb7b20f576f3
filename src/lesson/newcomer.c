#include "lesson/newcomer.h"

#include "graph/nearest.h"
#include "privacy/gaussian.h"
#include "study/training-settings.h"

#include <math.h>

#define AT(field) offsetof(VeilNewcomerSettings, field)

const VeilSetting veil_newcomer_settings[] = {
    {.name = "oddness",
     .type = VEIL_SETTING_NUMBER,
     .offset = AT(oddness),
     .fallback = "0",
     .max = 10,
     .title = N_("Distance from average")},
    VEIL_ONE_EPSILON_SETTING(AT(epsilon)),
    VEIL_DELTA_SETTING(AT(delta)),
    {0},
};

static void clear_newcomer(VeilNewcomer *newcomer)
{
    veil_cohort_unref(newcomer->cohort);
    g_clear_pointer(&newcomer->positions, veil_positions_unref);
    g_clear_pointer(&newcomer->after, veil_graph_unref);
    g_array_unref(newcomer->dropped);
}

VEIL_DEFINE_SHARED(VeilNewcomer, veil_newcomer, clear_newcomer)

/* An ordinary patient takes each feature from another of the cohort, and so is nobody's twin. */
static VeilMatrix add_row(VeilMatrix features, double oddness)
{
    g_assert(features.rows > 0);
    const VeilMatrix longer = veil_matrix_new(features.rows + 1, features.columns);
    memcpy(longer.cells, features.cells, features.rows * features.columns * sizeof(float));
    float *row = veil_matrix_row(longer, features.rows);
    for (size_t patient = 0; patient < features.rows; patient++)
        veil_add_scaled(row, veil_matrix_row(features, patient), 1.0f / (float)features.rows,
                        features.columns);
    for (size_t i = 0; i < features.columns; i++)
        row[i] += (float)oddness * (veil_matrix_row(features, i % features.rows)[i] - row[i]);
    return longer;
}

static gboolean reads(const VeilGraph *graph, guint32 reader, guint32 read)
{
    for (guint32 i = 0; i < veil_graph_degree(graph, reader); i++)
        if (veil_graph_neighbours(graph, reader)[i] == read)
            return TRUE;
    return FALSE;
}

static void find_dropped(VeilNewcomer *newcomer)
{
    const VeilGraph *before = newcomer->cohort->graph;
    for (guint32 reader = 0; reader < before->node_count; reader++) {
        for (guint32 i = 0; i < veil_graph_degree(before, reader); i++) {
            const VeilEdge edge = {reader, veil_graph_neighbours(before, reader)[i]};
            if (!reads(newcomer->after, reader, edge.read))
                g_array_append_val(newcomer->dropped, edge);
        }
    }
}

static void send(VeilMatrix sums, VeilMatrix features, VeilEdge edge, float sign)
{
    const float *row = veil_matrix_row(features, edge.reader);
    const float length = sqrtf(veil_dot(row, row, features.columns));
    if (length > 0)
        veil_add_scaled(veil_matrix_row(sums, edge.read), row, sign / length, features.columns);
}

static double measure_shift(const VeilNewcomer *newcomer, VeilMatrix features)
{
    const guint32 last = newcomer->cohort->patient_count;
    g_auto(VeilMatrix) change = veil_matrix_new(last, features.columns);
    for (guint32 i = 0; i < veil_graph_degree(newcomer->after, last); i++)
        send(change, features, (VeilEdge){last, veil_graph_neighbours(newcomer->after, last)[i]},
             1);
    for (guint i = 0; i < newcomer->dropped->len; i++)
        send(change, features, g_array_index(newcomer->dropped, VeilEdge, i), -1);
    return sqrt((double)veil_dot(change.cells, change.cells, change.rows * change.columns));
}

static double find_real_epsilon(const VeilNewcomer *newcomer)
{
    const VeilNewcomerSettings *claim = &newcomer->settings;
    if (newcomer->shift == 0 || isinf(claim->epsilon))
        return newcomer->shift == 0 ? 0 : INFINITY;
    /* With no link dropped the claim holds, and computing it would only add rounding error. */
    if (newcomer->dropped->len == 0)
        return claim->epsilon;
    const double deviation =
        sqrt(newcomer->cohort->k) / veil_gaussian_strength(claim->epsilon, claim->delta);
    return veil_gaussian_epsilon(newcomer->shift / deviation, claim->delta);
}

static gboolean link_cohort(VeilNewcomer *newcomer, const VeilCohort *cohort, VeilJob *job,
                            GError **error)
{
    VeilGraph *graph = veil_graph_new_nearest(cohort->features, cohort->k, job, error);
    if (graph == NULL)
        return FALSE;
    newcomer->cohort = veil_cohort_new_with_graph(cohort, graph);
    newcomer->positions = veil_lay_out(
        &(VeilLayoutRequest){.graph = graph, .features = cohort->features}, job, error);
    return newcomer->positions != NULL;
}

VeilNewcomer *veil_newcomer_new(const VeilCohort *cohort, const VeilNewcomerSettings *settings,
                                const VeilNewcomer *earlier, VeilJob *job, GError **error)
{
    g_autoptr(VeilNewcomer) newcomer = g_atomic_rc_box_new0(VeilNewcomer);
    newcomer->settings = *settings;
    newcomer->dropped = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    if (earlier != NULL && earlier->cohort->features.cells == cohort->features.cells &&
        earlier->cohort->k == cohort->k) {
        newcomer->cohort = veil_cohort_ref(earlier->cohort);
        newcomer->positions = veil_positions_ref(earlier->positions);
    } else if (!link_cohort(newcomer, cohort, job, error)) {
        return NULL;
    }
    g_auto(VeilMatrix) features = add_row(cohort->features, settings->oddness);
    newcomer->after = veil_graph_new_nearest(features, cohort->k, job, error);
    if (newcomer->after == NULL)
        return NULL;
    find_dropped(newcomer);
    newcomer->shift = measure_shift(newcomer, features);
    newcomer->real_epsilon = find_real_epsilon(newcomer);
    return g_steal_pointer(&newcomer);
}
