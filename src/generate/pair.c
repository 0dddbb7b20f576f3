#include "base/i18n.h"
#include "base/number.h"
#include "base/text.h"
#include "generate/gallery.h"
#include "generate/small-graph-picture.h"

#include <math.h>

enum {
    REAL,
    GENERATED,
    SIDES
};

static const struct {
    const char *name;
    const char *title;
} facts[] = {
    {"nodes", N_("Nodes")},           {"edges", N_("Edges")},
    {"top_degree", N_("Top degree")}, {"triangles", N_("Triangles")},
    {"clustering", N_("Clustering")}, {"diameter", N_("Diameter")},
};

enum {
    FACTS = G_N_ELEMENTS(facts)
};

typedef struct {
    VeilGenerationSession *session;
    guint chosen_side;
    VeilStressLayout
        *layouts[SIDES]; /* the other side's is NULL while it has no graphs to search */
    double values[SIDES][FACTS];
    gboolean is_copy;
} Pair;

static void free_pair(gpointer data)
{
    Pair *pair = data;
    veil_session_unref(pair->session);
    veil_stress_layout_unref(pair->layouts[REAL]);
    veil_stress_layout_unref(pair->layouts[GENERATED]);
    g_free(pair);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, free_pair)

/* ---- Finding ---- */

static gboolean measure(const VeilGraph *graph, double *values, VeilJob *job, GError **error)
{
    g_autofree VeilNodeCycles *cycles = g_new(VeilNodeCycles, graph->node_count);
    VeilMotifs motifs;
    if (!veil_count_motifs(graph, &motifs, cycles, job, error))
        return FALSE;
    double top_degree = 0;
    double triangles = 0;
    double clustering = 0;
    for (guint32 node = 0; node < graph->node_count; node++) {
        const double degree = veil_graph_degree(graph, node);
        top_degree = MAX(top_degree, degree);
        triangles += cycles[node].triangles;
        clustering += degree > 1 ? 2 * cycles[node].triangles / (degree * (degree - 1)) : 0;
    }
    const double measured[FACTS] = {
        graph->node_count, veil_graph_edge_count(graph) / 2.0, top_degree,
        triangles / 3,     clustering / graph->node_count,     motifs.diameter};
    memcpy(values, measured, sizeof measured);
    return TRUE;
}

/* A sample of a run that has not finished has no profile yet, so this makes its own. */
static gboolean find_partner(Pair *pair, const VeilProfiles *among, VeilJob *job, GError **error)
{
    g_autoptr(VeilCollection) alone = veil_collection_new("");
    veil_collection_add(alone, veil_graph_ref(pair->layouts[pair->chosen_side]->graph));
    g_autoptr(VeilProfiles) own = veil_profiles_new(alone, job, error);
    g_autofree VeilTwins *twin = own != NULL ? veil_find_twins(own, among, job, error) : NULL;
    if (twin == NULL)
        return FALSE;
    const gboolean has_twin = twin->copy_of != VEIL_NO_TWIN;
    pair->is_copy = has_twin && pair->session->training != NULL;
    const guint partner = has_twin ? twin->copy_of : veil_find_most_similar(own->each, among);
    VeilStressLayout **laid_out = &pair->layouts[1 - pair->chosen_side];
    *laid_out =
        veil_stress_layout_new(veil_collection_get(among->collection, partner), NULL, job, error);
    return *laid_out != NULL;
}

/* ---- The figure ---- */

static VeilNumberText show_fact(double value)
{
    return value == floor(value) ? veil_number_show_count((guint64)value)
                                 : veil_number_show_fixed(value, 2);
}

static void draw_facts(cairo_t *cr, const VeilTheme *theme, const double *values,
                       cairo_rectangle_t box)
{
    const double width = box.width / 3;
    for (guint i = 0; i < FACTS; i++) {
        const guint row = i / 3;
        const double x = box.x + (i % 3 + 0.5) * width;
        const double y = box.y + row * box.height / 2;
        veil_draw_set_colour(cr, theme->ink, 1);
        veil_draw_text(cr, theme, show_fact(values[i]).text, x, y,
                       (VeilTextStyle){.anchor_x = 0.5, .bold = TRUE});
        veil_draw_set_colour(cr, theme->muted, 1);
        veil_draw_text(cr, theme, _(facts[i].title), x, y + 1.15 * theme->type_size,
                       (VeilTextStyle){.scale = 0.8, .anchor_x = 0.5, .max_width = width});
    }
}

static const char *remark_on(const Pair *pair, guint side)
{
    if (pair->layouts[side] == NULL)
        return _("none to compare with");
    if (side != pair->chosen_side)
        return pair->is_copy ? _("the same graph") : _("the most similar");
    return side == REAL ? veil_session_name(pair->session) : pair->session->current->name;
}

static void draw(gconstpointer data, cairo_t *cr, double width, double height,
                 const VeilTheme *theme)
{
    const Pair *pair = data;
    const double type = theme->type_size;
    const VeilGalleryLayout layout =
        veil_gallery_lay_out(pair->session, (VeilSize){width, height}, theme);
    cairo_rectangle_t cell = layout.sides[REAL];
    cell.y += 1.8 * type;
    cell.height = MAX(cell.height - 7.2 * type, 1);
    double scale = INFINITY;
    for (guint side = 0; side < SIDES; side++)
        if (pair->layouts[side] != NULL)
            scale = MIN(scale, veil_stress_layout_fit(pair->layouts[side], cell, theme));
    for (guint side = 0; side < SIDES; side++) {
        veil_draw_side_title(cr, theme, layout.sides[side],
                             side == REAL ? _("Real") : _("Generated"), remark_on(pair, side));
        if (pair->layouts[side] == NULL)
            continue;
        cell.x = layout.sides[side].x;
        veil_draw_small_graph(cr, theme, pair->layouts[side], cell, scale,
                              veil_gallery_colour(pair->session, side == GENERATED, theme));
        if (side == GENERATED && pair->is_copy)
            veil_draw_copy_mark(cr, theme, cell);
        draw_facts(
            cr, theme, pair->values[side],
            (cairo_rectangle_t){cell.x, cell.y + cell.height + 0.5 * type, cell.width, 5.2 * type});
    }
}

static double height_for_width(G_GNUC_UNUSED gconstpointer data, double width,
                               const VeilTheme *theme)
{
    return 0.35 * width + 12 * theme->type_size;
}

static char *to_csv(gconstpointer data)
{
    const Pair *pair = data;
    GString *csv = g_string_new("statistic,real,generated\n");
    for (guint i = 0; i < FACTS; i++) {
        veil_csv_append_text(csv, facts[i].name);
        for (guint side = 0; side < SIDES; side++)
            veil_csv_append_number(csv, pair->layouts[side] != NULL ? pair->values[side][i]
                                                                    : (double)NAN);
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, FALSE);
}

static char *describe(gconstpointer data)
{
    const Pair *pair = data;
    GString *text = g_string_new(NULL);
    for (guint side = 0; side < SIDES; side++) {
        g_string_append_printf(text, "%s (%s). ", side == REAL ? _("Real") : _("Generated"),
                               remark_on(pair, side));
        for (guint i = 0; i < FACTS && pair->layouts[side] != NULL; i++)
            g_string_append_printf(text, "%s: %s. ", _(facts[i].title),
                                   show_fact(pair->values[side][i]).text);
    }
    return g_strchomp(g_string_free(text, FALSE));
}

VeilFigure *veil_pair_figure_new(const VeilGenerationSession *session, guint picture, VeilJob *job,
                                 GError **error)
{
    static const VeilFigureKind kind = {draw, height_for_width, to_csv, describe, free_pair, TRUE};
    const VeilStressLayout *chosen = veil_gallery_get_layout(session, picture);
    g_autoptr(Pair) pair = g_new0(Pair, 1);
    pair->session = veil_session_ref(session);
    pair->chosen_side = picture / VEIL_GALLERY_SIZE;
    pair->layouts[pair->chosen_side] = veil_stress_layout_ref(chosen);
    const VeilProfiles *among = pair->chosen_side == REAL ? veil_session_samples(session)
                                                          : veil_session_real_graphs(session);
    if (among != NULL && veil_graph_edge_count(chosen->graph) > 0 &&
        !find_partner(pair, among, job, error))
        return NULL;
    for (guint side = 0; side < SIDES; side++)
        if (pair->layouts[side] != NULL &&
            !measure(pair->layouts[side]->graph, pair->values[side], job, error))
            return NULL;
    return veil_figure_new(&kind, g_steal_pointer(&pair));
}
