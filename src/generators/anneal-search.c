#include "generators/anneal-search.h"

#include <math.h>
#include <stdlib.h>

#define FIRST_TEMPERATURE 0.9
#define LAST_TEMPERATURE 0.25
#define QUENCH_FROM 0.95
#define WORK_OF_A_PROPOSAL 16
#define WORK_BETWEEN_CHECKS 100000
#define TANGLE_ATTEMPTS 16
#define LOOKS_FOR_A_FAULT 12

static VeilGraph *list_partners(const VeilEnergy *energy, guint32 node_count)
{
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    for (guint32 node = 0; node < node_count; node++) {
        for (guint32 other = 0; other < node_count; other++) {
            const VeilEdge pair = {node, other};
            if (other != node && veil_energy_allows(energy, node, other))
                g_array_append_val(pairs, pair);
        }
    }
    return veil_graph_new_from_edges(node_count, (const VeilEdge *)(gpointer)pairs->data,
                                     pairs->len);
}

static void join_if_lacking(VeilSearch *search, const double *degrees, guint32 a, guint32 b)
{
    const VeilAnnealGraph *graph = &search->graph;
    if (graph->degrees[a] < degrees[a] && graph->degrees[b] < degrees[b] &&
        veil_anneal_graph_can_join(graph, a, b))
        veil_energy_switch(search->energy, a, b);
}

/* A few edges go anywhere. The rest, which in a dense graph are most, join neighbouring rows of
 * the target: those nodes are alike, and so are often in one clique. */
static gboolean tangle(VeilSearch *search, const double *degrees, VeilJob *job, GError **error)
{
    VeilAnnealGraph *graph = &search->graph;
    for (guint32 node = 0; node < graph->node_count; node++)
        for (guint attempt = 0; attempt < TANGLE_ATTEMPTS; attempt++)
            if (degrees[node] <= TANGLE_ATTEMPTS)
                join_if_lacking(search, degrees, node,
                                veil_anneal_graph_below(graph, graph->node_count));
    for (guint32 node = graph->node_count; node-- > 0;) {
        if (!veil_job_check(job, error))
            return FALSE;
        const guint32 *partners = veil_graph_neighbours(search->partners, node);
        for (guint32 i = veil_graph_degree(search->partners, node); i-- > 0;)
            join_if_lacking(search, degrees, node, partners[i]);
    }
    return TRUE;
}

VeilSearch *veil_search_new(const VeilGraphStatistics *target, const double *trust, double budget,
                            guint64 seed, VeilJob *job, GError **error)
{
    g_autoptr(VeilSearch) search = g_new0(VeilSearch, 1);
    veil_anneal_graph_init(&search->graph, target->node_count, seed);
    search->energy = veil_energy_new(&search->graph, target, trust);
    search->partners = list_partners(search->energy, target->node_count);
    search->budget = budget;
    if (!tangle(search, target->values[VEIL_DESCRIPTOR_DEGREE], job, error))
        return NULL;
    return g_steal_pointer(&search);
}

void veil_search_free(VeilSearch *search)
{
    if (search == NULL)
        return;
    veil_energy_free(search->energy);
    veil_graph_unref(search->partners);
    veil_anneal_graph_clear(&search->graph);
    g_free(search);
}

/* Prefers nodes that miss their targets, so that little time goes on parts that have settled. */
static guint32 choose_node(VeilSearch *search)
{
    guint32 node = 0;
    for (guint look = 0; look < LOOKS_FOR_A_FAULT; look++) {
        node = veil_anneal_graph_below(&search->graph, search->graph.node_count);
        if (!veil_energy_is_content(search->energy, node))
            break;
    }
    return node;
}

static guint32 choose_other(VeilSearch *search, guint32 node)
{
    VeilAnnealGraph *graph = &search->graph;
    const guint32 kind = veil_anneal_graph_below(graph, 8);
    const guint32 partner_count = veil_graph_degree(search->partners, node);
    if (kind == 0 || partner_count == 0)
        return veil_anneal_graph_step(graph, node);
    if (kind <= 3)
        return veil_anneal_graph_step(graph, veil_anneal_graph_step(graph, node));
    return veil_graph_neighbours(search->partners,
                                 node)[veil_anneal_graph_below(graph, partner_count)];
}

static void try_move(VeilSearch *search, double temperature)
{
    VeilAnnealGraph *graph = &search->graph;
    const guint32 node = choose_node(search);
    const VeilMove move = veil_anneal_graph_propose(graph, node, choose_other(search, node));
    search->spent += WORK_OF_A_PROPOSAL;
    for (guint i = 0; i < move.count; i++) {
        const VeilEdge pair = move.pairs[i];
        if (!veil_anneal_graph_row(graph, pair.reader)[pair.read] &&
            !veil_energy_allows(search->energy, pair.reader, pair.read))
            return;
    }
    if (move.count == 0)
        return;
    const double allowance =
        -temperature * VEIL_ENERGY_UNIT * log(veil_anneal_graph_uniform(graph));
    search->spent += veil_energy_try(search->energy, &move, (gint64)allowance);
}

static double temperature_at(double share)
{
    if (share >= QUENCH_FROM)
        return 0;
    return FIRST_TEMPERATURE + (LAST_TEMPERATURE - FIRST_TEMPERATURE) * share / QUENCH_FROM;
}

gboolean veil_search_run(VeilSearch *search, double share, VeilJob *job, GError **error)
{
    guint64 next_check = 0;
    while ((double)search->spent < share * search->budget &&
           veil_energy_total(search->energy) > 0) {
        if (search->spent >= next_check) {
            if (!veil_job_check(job, error))
                return FALSE;
            next_check = search->spent + WORK_BETWEEN_CHECKS;
        }
        try_move(search, temperature_at((double)search->spent / search->budget));
    }
    return TRUE;
}

double veil_search_loss(const VeilSearch *search)
{
    return (double)veil_energy_total(search->energy) / VEIL_ENERGY_UNIT /
           MAX(search->graph.node_count, 1);
}
