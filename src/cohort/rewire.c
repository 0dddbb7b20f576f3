#include "cohort/rewire.h"

#include "base/random.h"
#include "cohort/synthetic.h"
#include "graph/simple.h"

#include <math.h>

enum {
    MAX_DRAWS = 64 /* a small class may have nobody left to link to */
};

typedef struct {
    const VeilCohort *cohort;
    VeilRandom *random;
    VeilGraph *members;   /* each class "reads" its patients, which sorts them by class */
    guint32 *last_reader; /* of each patient, counted from 1 */
    gboolean raises;
    double share; /* of the links of the unwanted kind that are moved */
} Rewiring;

static VeilGraph *sort_by_class(const VeilCohort *cohort)
{
    g_autofree VeilEdge *pairs = g_new(VeilEdge, cohort->patient_count);
    size_t count = 0;
    for (guint32 patient = 0; patient < cohort->patient_count; patient++)
        if (cohort->labels[patient] != VEIL_NO_LABEL)
            pairs[count++] = (VeilEdge){(guint32)cohort->labels[patient], patient};
    return veil_graph_new_from_edges(cohort->class_count, pairs, count);
}

static guint32 draw_patient(const Rewiring *rewiring, guint32 label)
{
    const VeilGraph *members = rewiring->members;
    const guint32 alike = veil_graph_degree(members, label);
    if (rewiring->raises)
        return veil_graph_neighbours(members, label)[veil_random_below(rewiring->random, alike)];
    const guint32 place =
        veil_random_below(rewiring->random, veil_graph_edge_count(members) - alike);
    return members->neighbours[place < members->starts[label] ? place : place + alike];
}

static void rewire_patient(const Rewiring *rewiring, guint32 patient, guint32 *neighbours,
                           guint32 degree)
{
    const gint32 *labels = rewiring->cohort->labels;
    rewiring->last_reader[patient] = patient + 1;
    for (guint32 i = 0; i < degree; i++)
        rewiring->last_reader[neighbours[i]] = patient + 1;
    for (guint32 i = 0; i < degree; i++) {
        const gint32 label = labels[neighbours[i]];
        if (label == VEIL_NO_LABEL || (label == labels[patient]) == rewiring->raises ||
            veil_random_uniform(rewiring->random) >= rewiring->share)
            continue;
        for (int draw = 0; draw < MAX_DRAWS; draw++) {
            const guint32 other = draw_patient(rewiring, (guint32)labels[patient]);
            if (rewiring->last_reader[other] != patient + 1) {
                rewiring->last_reader[other] = patient + 1;
                neighbours[i] = other;
                break;
            }
        }
    }
}

/* Of VeilEdge. An undirected link is listed once, and each patient holds about half of its own. */
static GArray *list_links(const VeilGraph *graph, gboolean is_undirected)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    for (guint32 node = 0; node < graph->node_count; node++) {
        for (guint32 i = graph->starts[node]; i < graph->starts[node + 1]; i++) {
            const VeilEdge edge = {node, graph->neighbours[i]};
            if (!is_undirected || (edge.reader < edge.read) == ((edge.reader ^ edge.read) & 1))
                g_array_append_val(edges, edge);
        }
    }
    return edges;
}

static VeilGraph *rewire(const VeilCohort *cohort, double target, VeilRandom *random, VeilJob *job,
                         GError **error)
{
    const double own = cohort->homophily;
    g_autoptr(VeilGraph) members = sort_by_class(cohort);
    g_autofree guint32 *last_reader = g_new0(guint32, cohort->patient_count);
    Rewiring rewiring = {cohort, random, members, last_reader, target > own, 0};
    if (target > own)
        rewiring.share = (target - own) / (1 - own);
    else if (target < own)
        rewiring.share = (own - target) / own;

    /* Both directions move together, or a guarantee about one edge would cover half a real link. */
    const gboolean is_undirected = cohort->graph_kind == VEIL_GRAPH_UNDIRECTED;
    g_autoptr(GArray) old = list_links(cohort->graph, is_undirected);
    g_autoptr(VeilGraph) graph =
        veil_graph_new_from_edges(cohort->patient_count, (VeilEdge *)(gpointer)old->data, old->len);
    for (guint32 patient = 0; patient < cohort->patient_count; patient++) {
        if (!veil_job_check(job, error))
            return NULL;
        if (cohort->labels[patient] != VEIL_NO_LABEL)
            rewire_patient(&rewiring, patient, graph->neighbours + graph->starts[patient],
                           veil_graph_degree(graph, patient));
    }
    if (!is_undirected)
        return g_steal_pointer(&graph);
    g_autoptr(GArray) moved = list_links(graph, FALSE);
    return veil_graph_new_simple(graph->node_count, (VeilEdge *)(gpointer)moved->data, moved->len);
}

VeilCohort *veil_cohort_new_with_homophily(const VeilCohort *cohort, double homophily, guint64 seed,
                                           guint repeat, VeilJob *job, GError **error)
{
    VeilCohortSettings settings = cohort->settings;
    settings.seed = seed;
    if (!isnan(homophily))
        settings.homophily = (VeilNumberList){1, {homophily}};
    if (cohort->is_synthetic)
        return veil_cohort_new_synthetic(&settings, repeat, job, error);
    if (isnan(homophily))
        return veil_cohort_ref(cohort);

    g_autoptr(VeilRandom) root = veil_random_new(seed);
    g_autoptr(VeilRandom) random = veil_random_new_child(root, "rewiring", repeat);
    VeilGraph *graph = rewire(cohort, homophily, random, job, error);
    if (graph == NULL)
        return NULL;
    VeilCohort *rewired = veil_cohort_new_with_graph(cohort, graph);
    rewired->settings.seed = seed;
    rewired->settings.homophily = settings.homophily;
    /* The graph's kind stays: the links that were not moved can still be rebuilt from features. */
    return rewired;
}
