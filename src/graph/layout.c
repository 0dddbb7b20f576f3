/* The forces are t-SNE's (van der Maaten and Hinton, 2008), with the graph's own edges as the
 * affinities. Attraction starts exaggerated, which gathers the groups, and then relaxes, which
 * opens them up. Two forces serve only the picture: close nodes push each other aside, and a weak
 * pull towards the middle keeps islands near and makes the whole wider than it is tall. */
#include "graph/layout.h"

#include "base/capacity.h"
#include "base/i18n.h"
#include "graph/pca.h"

#include <math.h>

#define FRESH_STEPS 400
#define CONTINUED_STEPS 240
#define NODES_PER_ITEM 4096
#define BYTES_PER_NODE 100

#define MOMENTUM 0.85F
#define CROWDING 0.9F
#define GRAVITY 0.04F
#define ASPECT 1.6F
#define RIM 1.8F /* in radii */
#define TILE_SPACINGS 4

typedef struct {
    const VeilGraph *graph;
    const VeilGraph *reversed;
    guint32 count;
    VeilPoint *points;
    VeilPoint *velocities;
    VeilPush *pushes;
    float first_exaggeration;
    float last_exaggeration; /* above 1 for a large graph, whose groups would otherwise touch */

    /* For the step under way. */
    float radius;     /* the root mean square distance from the centre */
    float attraction; /* of one edge */
    float repulsion;
    float crowding;
    float speed_limit;
} Layout;

VEIL_DEFINE_SHARED(VeilPositions, veil_positions, NULL)

static float spacing_of(const Layout *layout)
{
    return 1.9F * layout->radius / sqrtf((float)layout->count);
}

/* The room that a point really has, which in tight groups is much less than spacing_of(). */
static float measure_spacing(const Layout *layout)
{
    const float even = spacing_of(layout);
    const float tile = TILE_SPACINGS * even;
    const int side = (int)ceilf(2 * RIM * layout->radius / tile) + 2;
    g_autofree guint32 *counts = g_new0(guint32, (size_t)side * side);
    double pairs = 0; /* that share a tile */
    for (guint32 i = 0; i < layout->count; i++) {
        const float x = layout->points[i].x / tile + (float)side / 2;
        const float y = layout->points[i].y / tile + (float)side / 2;
        if (x >= 0 && y >= 0 && x < (float)side && y < (float)side)
            pairs += counts[(size_t)y * side + (size_t)x]++;
    }
    const float measured = tile / (float)sqrt(1 + 2 * pairs / layout->count);
    return CLAMP(1.2F * measured, 0.3F * even, even);
}

static VeilPositions *copy_positions(const Layout *layout)
{
    VeilPoint low = layout->points[0];
    VeilPoint high = low;
    for (guint32 i = 0; i < layout->count; i++) {
        VeilPoint point = layout->points[i];
        low = (VeilPoint){MIN(low.x, point.x), MIN(low.y, point.y)};
        high = (VeilPoint){MAX(high.x, point.x), MAX(high.y, point.y)};
    }
    VeilPositions *positions =
        g_atomic_rc_box_alloc(sizeof(VeilPositions) + layout->count * sizeof(VeilPoint));
    positions->count = layout->count;
    positions->spacing = measure_spacing(layout);
    positions->reach = (VeilPoint){(high.x - low.x + positions->spacing) / 2,
                                   (high.y - low.y + positions->spacing) / 2};
    for (guint32 i = 0; i < layout->count; i++)
        positions->points[i] = (VeilPoint){layout->points[i].x - (low.x + high.x) / 2,
                                           layout->points[i].y - (low.y + high.y) / 2};
    return positions;
}

/* Centres the points and measures their radius, stretching them if it is below `least_radius`. */
static void centre(Layout *layout, float least_radius)
{
    double x = 0;
    double y = 0;
    double squares = 0;
    for (guint32 i = 0; i < layout->count; i++) {
        x += layout->points[i].x;
        y += layout->points[i].y;
    }
    for (guint32 i = 0; i < layout->count; i++) {
        VeilPoint *point = &layout->points[i];
        point->x -= (float)(x / layout->count);
        point->y -= (float)(y / layout->count);
        squares += (double)point->x * point->x + (double)point->y * point->y;
    }
    double radius = sqrt(squares / layout->count);
    layout->radius = MAX((float)radius, least_radius);
    for (guint32 i = 0; radius > 0 && radius < least_radius && i < layout->count; i++) {
        layout->points[i].x = (float)(layout->points[i].x / radius * least_radius);
        layout->points[i].y = (float)(layout->points[i].y / radius * least_radius);
    }
}

/* Nudges the whole towards the shape of a window, and draws in far islands, which would make the
 * rest small. `strength` is from 0 to 1. */
static void shape_outline(Layout *layout, float strength)
{
    double across = 1e-9;
    double down = 1e-9;
    for (guint32 i = 0; i < layout->count; i++) {
        across += (double)layout->points[i].x * layout->points[i].x;
        down += (double)layout->points[i].y * layout->points[i].y;
    }
    float shortfall = (float)(ASPECT * sqrt(down / across)) - 1;
    float widen = 1 + 0.03F * strength * CLAMP(shortfall, 0, 0.5F);
    float rim = RIM * layout->radius;
    for (guint32 i = 0; i < layout->count; i++) {
        VeilPoint point = layout->points[i];
        float out = sqrtf(point.x * point.x + ASPECT * ASPECT * point.y * point.y);
        float keep = 1 - 0.2F * strength * (1 - rim / MAX(out, rim));
        layout->points[i] = (VeilPoint){point.x * keep * widen, point.y * keep / widen};
    }
}

static gboolean start_afresh(Layout *layout, const VeilLayoutRequest *request, VeilJob *job,
                             GError **error)
{
    g_autoptr(VeilRandom) random = veil_random_new(request->seed);
    g_auto(VeilMatrix) scores = veil_matrix_new(layout->count, 2);
    if (!veil_principal_components(request->features, scores, random, job, error))
        return FALSE;
    double squares = 0;
    for (size_t i = 0; i < 2 * scores.rows; i++)
        squares += (double)scores.cells[i] * scores.cells[i];
    double unit = squares > 0 ? sqrt(squares / layout->count) : 1;

    /* Outliers are drawn in, and a little noise parts identical patients. */
    for (guint32 i = 0; i < layout->count; i++) {
        double x = veil_matrix_row(scores, i)[0] / unit;
        double y = veil_matrix_row(scores, i)[1] / unit;
        double shrink = 1 / sqrt(1 + (x * x + y * y) / 4);
        layout->points[i].x = (float)(x * shrink + 0.04 * veil_random_uniform(random));
        layout->points[i].y = (float)(y * shrink + 0.04 * veil_random_uniform(random));
    }
    float fourth_root = sqrtf(sqrtf((float)layout->count));
    centre(layout, 2 * fourth_root);
    layout->first_exaggeration = CLAMP(0.6F * fourth_root, 1, 10);
    return TRUE;
}

static void add_pull(const VeilGraph *graph, const VeilPoint *points, guint32 node, VeilPoint *pull,
                     float *stiffness)
{
    for (guint32 i = graph->starts[node]; i < graph->starts[node + 1]; i++) {
        float dx = points[graph->neighbours[i]].x - points[node].x;
        float dy = points[graph->neighbours[i]].y - points[node].y;
        float q = 1 / (1 + dx * dx + dy * dy);
        pull->x += q * dx;
        pull->y += q * dy;
        *stiffness += q;
    }
}

static void accelerate(const Layout *layout, guint32 node)
{
    VeilPoint pull = {0, 0};
    float stiffness = 0;
    add_pull(layout->graph, layout->points, node, &pull, &stiffness);
    add_pull(layout->reversed, layout->points, node, &pull, &stiffness);

    VeilPoint point = layout->points[node];
    VeilPush push = layout->pushes[node];
    float gravity = GRAVITY / (1 + layout->radius * layout->radius);
    float x = layout->attraction * pull.x + layout->repulsion * push.far.x +
              layout->crowding * push.near.x - gravity * point.x;
    float y = layout->attraction * pull.y + layout->repulsion * push.far.y +
              layout->crowding * push.near.y - gravity * point.y;

    /* A node held by many short edges takes small steps, so that hubs do not shake. */
    float step = 1 / (0.3F + layout->attraction * stiffness + layout->crowding);
    VeilPoint *velocity = &layout->velocities[node];
    x = MOMENTUM * velocity->x + step * x;
    y = MOMENTUM * velocity->y + step * y;
    float brake = layout->speed_limit / MAX(sqrtf(x * x + y * y), layout->speed_limit);
    *velocity = (VeilPoint){x * brake, y * brake};
}

static gboolean accelerate_nodes(VeilJob *job, size_t item, gpointer data, GError **error)
{
    const Layout *layout = data;
    size_t end = MIN((item + 1) * NODES_PER_ITEM, layout->count);
    for (size_t node = item * NODES_PER_ITEM; node < end; node++) {
        if (node % 64 == 0 && !veil_job_check(job, error))
            return FALSE;
        accelerate(layout, (guint32)node);
    }
    return TRUE;
}

/* Rises smoothly from 0 at `from` to 1 at `to`. */
static float ramp(float progress, float from, float to)
{
    float t = CLAMP((progress - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static gboolean take_step(Layout *layout, VeilRepulsion *repulsion, float progress, VeilJob *job,
                          GError **error)
{
    float spacing = spacing_of(layout);
    layout->crowding = CROWDING * ramp(progress, 0.5F, 0.85F);
    if (!veil_repulsion_measure(repulsion, layout->points, layout->crowding > 0 ? spacing : 0,
                                layout->pushes, job, error))
        return FALSE;

    double closeness = 1e-3;
    for (guint32 i = 0; i < layout->count; i++)
        closeness += layout->pushes[i].closeness;
    float edge_ends = 2 * (float)MAX(veil_graph_edge_count(layout->graph), layout->count);
    float relaxed = ramp(progress, 0.15F, 0.55F);
    float exaggeration =
        (1 - relaxed) * layout->first_exaggeration + relaxed * layout->last_exaggeration;
    layout->attraction = exaggeration * (float)layout->count / edge_ends;
    layout->repulsion = (float)(layout->count / closeness);
    layout->speed_limit = 0.03F * layout->radius * (0.02F + ramp(progress, 0, 0.1F)) *
                          (1.002F - ramp(progress, 0.6F, 1));
    size_t items = (layout->count + NODES_PER_ITEM - 1) / NODES_PER_ITEM;
    if (!veil_job_for_each(job, items, accelerate_nodes, layout, error))
        return FALSE;

    for (guint32 i = 0; i < layout->count; i++) {
        layout->points[i].x += layout->velocities[i].x;
        layout->points[i].y += layout->velocities[i].y;
    }
    /* Left alone, a graph with no groups shrinks to a point, and a large one opens too slowly. */
    float opened = ramp(progress, 0.15F, 0.8F);
    centre(layout, 1 + 0.2F * sqrtf((float)layout->count) * opened);
    shape_outline(layout, 1 - ramp(progress, 0.6F, 0.9F));
    return TRUE;
}

static void publish(VeilJob *job, VeilPositions *positions)
{
    veil_job_publish(job, positions, (GDestroyNotify)veil_positions_unref);
}

static gboolean settle(Layout *layout, guint steps, double least_seconds, VeilJob *job,
                       GError **error)
{
    g_autoptr(VeilRepulsion) repulsion = veil_repulsion_new(layout->count);
    gint64 step_time = (gint64)(least_seconds * G_USEC_PER_SEC / steps);
    veil_job_begin_stage(job, _("Arranging the graph"), steps);
    for (guint step = 0; step < steps; step++) {
        gint64 due = g_get_monotonic_time() + step_time;
        if (veil_job_wants_snapshot(job))
            publish(job, copy_positions(layout));
        if (!take_step(layout, repulsion, (float)step / (float)steps, job, error))
            return FALSE;
        veil_job_advance(job, 1);
        gint64 spare = due - g_get_monotonic_time();
        if (spare > 0)
            g_usleep(spare);
    }
    return TRUE;
}

VeilPositions *veil_lay_out(const VeilLayoutRequest *request, VeilJob *job, GError **error)
{
    guint32 count = request->graph->node_count;
    g_assert(count > 0 && (request->earlier == NULL || request->earlier->count == count));
    double bytes = (double)count * BYTES_PER_NODE +
                   (double)veil_graph_edge_count(request->graph) * sizeof(guint32);
    if (!veil_check_memory(bytes, _("The picture of this graph"), error))
        return NULL;

    g_autoptr(VeilGraph) reversed = veil_graph_new_reversed(request->graph);
    g_autofree VeilPoint *points = g_new0(VeilPoint, count);
    g_autofree VeilPoint *velocities = g_new0(VeilPoint, count);
    g_autofree VeilPush *pushes = g_new(VeilPush, count);
    float last_exaggeration = CLAMP(0.1F * sqrtf(sqrtf((float)count)), 1, 2);
    Layout layout = {
        .graph = request->graph,
        .reversed = reversed,
        .count = count,
        .points = points,
        .velocities = velocities,
        .pushes = pushes,
        .first_exaggeration = 2 * last_exaggeration,
        .last_exaggeration = last_exaggeration,
    };
    if (request->earlier != NULL) {
        memcpy(points, request->earlier->points, count * sizeof(VeilPoint));
        centre(&layout, 1);
    } else if (!start_afresh(&layout, request, job, error)) {
        return NULL;
    }

    guint steps = request->earlier != NULL ? CONTINUED_STEPS : FRESH_STEPS;
    if (!settle(&layout, steps, request->least_seconds, job, error))
        return NULL;
    VeilPositions *positions = copy_positions(&layout);
    publish(job, veil_positions_ref(positions));
    return positions;
}
