#include "base/i18n.h"
#include "base/text.h"
#include "lesson/lesson-figures.h"

#include <math.h>

/* In type sizes. */
#define MARGIN 0.8
#define KEY_ROW 1.5

typedef enum {
    OWN,
    GAINED,
    DROPPED,
    CHANGE_COUNT
} Change;

static const struct {
    const char *name;
    const char *title;
    guint colour;
    guint dash;
    double width; /* in type sizes */
} changes[CHANGE_COUNT] = {
    {"own", N_("Links that the newcomer makes"), 2, 0, 0.26},
    {"gained", N_("Links that others make to the newcomer"), 0, 0, 0.07},
    {"dropped", N_("Links between other patients that vanish"), 1, 1, 0.15},
};

static guint count_links(const VeilNewcomer *newcomer, Change change)
{
    return change == OWN ? newcomer->cohort->k : newcomer->dropped->len;
}

static VeilEdge get_link(const VeilNewcomer *newcomer, Change change, guint index)
{
    const guint32 last = newcomer->cohort->patient_count;
    if (change == OWN)
        return (VeilEdge){last, veil_graph_neighbours(newcomer->after, last)[index]};
    const VeilEdge dropped = g_array_index(newcomer->dropped, VeilEdge, index);
    return (VeilEdge){dropped.reader, change == GAINED ? last : dropped.read};
}

/* ---- Drawing ---- */

typedef struct {
    const VeilNewcomer *newcomer;
    cairo_rectangle_t box;
    VeilPoint place; /* the newcomer's, amid all whom they are linked with */
} Picture;

static VeilPoint find_place(const VeilNewcomer *newcomer)
{
    VeilPoint mean = {0, 0};
    const float count = (float)(count_links(newcomer, OWN) + count_links(newcomer, GAINED));
    for (Change change = OWN; change <= GAINED; change++) {
        for (guint i = 0; i < count_links(newcomer, change); i++) {
            const VeilEdge link = get_link(newcomer, change, i);
            const VeilPoint other = newcomer->positions->points[MIN(link.reader, link.read)];
            mean = (VeilPoint){mean.x + other.x / count, mean.y + other.y / count};
        }
    }
    return mean;
}

/* Stretched to fill the box, since only the links matter here. */
static void locate(const Picture *picture, guint32 node, double *x, double *y)
{
    const VeilPositions *positions = picture->newcomer->positions;
    const VeilPoint point = node < positions->count ? positions->points[node] : picture->place;
    *x = picture->box.x + picture->box.width * (0.5 + 0.5 * point.x / positions->reach.x);
    *y = picture->box.y + picture->box.height * (0.5 + 0.5 * point.y / positions->reach.y);
}

static void draw_link(const Picture *picture, cairo_t *cr, VeilEdge link)
{
    double x = 0;
    double y = 0;
    locate(picture, link.reader, &x, &y);
    cairo_move_to(cr, x, y);
    locate(picture, link.read, &x, &y);
    cairo_line_to(cr, x, y);
    cairo_stroke(cr);
}

static void draw_node(const Picture *picture, cairo_t *cr, guint32 node, guint marker,
                      double radius)
{
    double x = 0;
    double y = 0;
    locate(picture, node, &x, &y);
    veil_draw_marker_path(cr, marker, x, y, radius);
    cairo_fill(cr);
}

static void set_pen(cairo_t *cr, const VeilTheme *theme, Change change)
{
    veil_draw_set_colour(cr, veil_theme_colour(theme, changes[change].colour), 1);
    veil_draw_set_line(cr, changes[change].dash, changes[change].width * theme->type_size);
}

static void draw_picture(const Picture *picture, cairo_t *cr, const VeilTheme *theme)
{
    static const Change order[] = {GAINED, DROPPED, OWN};
    const VeilNewcomer *newcomer = picture->newcomer;
    const VeilGraph *graph = newcomer->cohort->graph;
    const double radius =
        MIN(0.25 * theme->type_size,
            0.16 * sqrt(picture->box.width * picture->box.height / graph->node_count));
    veil_draw_set_colour(cr, theme->muted, 0.2);
    veil_draw_set_line(cr, 0, 0.05 * theme->type_size);
    for (guint32 node = 0; node < graph->node_count; node++)
        for (guint32 i = 0; i < veil_graph_degree(graph, node); i++)
            draw_link(picture, cr, (VeilEdge){node, veil_graph_neighbours(graph, node)[i]});
    veil_draw_set_colour(cr, theme->muted, 1);
    for (guint32 node = 0; node < graph->node_count; node++)
        draw_node(picture, cr, node, 0, radius);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        set_pen(cr, theme, order[i]);
        for (guint link = 0; link < count_links(newcomer, order[i]); link++)
            draw_link(picture, cr, get_link(newcomer, order[i], link));
    }
    set_pen(cr, theme, GAINED);
    for (guint i = 0; i < count_links(newcomer, GAINED); i++)
        draw_node(picture, cr, get_link(newcomer, GAINED, i).reader, 0, 1.3 * radius);
    veil_draw_set_colour(cr, theme->background, 1);
    draw_node(picture, cr, graph->node_count, 0, 0.75 * theme->type_size);
    veil_draw_set_colour(cr, theme->ink, 1);
    draw_node(picture, cr, graph->node_count, 0, 0.55 * theme->type_size);
}

static void draw_key(const VeilNewcomer *newcomer, cairo_t *cr, double width,
                     const VeilTheme *theme)
{
    const double type = theme->type_size;
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        const double y = (MARGIN + KEY_ROW * (change + 0.5)) * type;
        set_pen(cr, theme, change);
        cairo_move_to(cr, MARGIN * type, y);
        cairo_rel_line_to(cr, 2 * type, 0);
        cairo_stroke(cr);
        veil_draw_set_colour(cr, theme->ink, 1);
        veil_draw_text(cr, theme, veil_number_show_count(count_links(newcomer, change)).text,
                       5.6 * type, y,
                       (VeilTextStyle){.anchor_x = 1, .anchor_y = 0.5, .bold = TRUE});
        veil_draw_text(cr, theme, _(changes[change].title), 6.2 * type, y,
                       (VeilTextStyle){.anchor_y = 0.5, .max_width = MAX(width - 7 * type, 1)});
    }
}

static void draw(gconstpointer newcomer, cairo_t *cr, double width, double height,
                 const VeilTheme *theme)
{
    const double margin = MARGIN * theme->type_size;
    const double top = 2 * margin + CHANGE_COUNT * KEY_ROW * theme->type_size;
    const Picture picture = {
        newcomer,
        {1.5 * margin, top, MAX(width - 3 * margin, 1), MAX(height - top - 1.5 * margin, 1)},
        find_place(newcomer),
    };
    draw_key(newcomer, cr, width, theme);
    draw_picture(&picture, cr, theme);
}

static double height_for_width(G_GNUC_UNUSED gconstpointer data, double width,
                               const VeilTheme *theme)
{
    return 0.5 * width + CHANGE_COUNT * KEY_ROW * theme->type_size;
}

/* ---- In numbers and words ---- */

static char *to_csv(gconstpointer newcomer)
{
    GString *csv = g_string_new("change,reader,read\n");
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        for (guint i = 0; i < count_links(newcomer, change); i++) {
            veil_csv_append_text(csv, changes[change].name);
            veil_csv_append_number(csv, get_link(newcomer, change, i).reader + 1);
            veil_csv_append_number(csv, get_link(newcomer, change, i).read + 1);
            g_string_append_c(csv, '\n');
        }
    }
    return g_string_free(csv, FALSE);
}

static char *describe(gconstpointer newcomer)
{
    GString *text = g_string_new(_("A graph of similar patients, after one more has joined."));
    for (Change change = 0; change < CHANGE_COUNT; change++)
        g_string_append_printf(text, " %s: %s.", _(changes[change].title),
                               veil_number_show_count(count_links(newcomer, change)).text);
    return g_string_free(text, FALSE);
}

VeilFigure *veil_newcomer_figure_new(const VeilNewcomer *newcomer)
{
    static const VeilFigureKind kind = {
        draw, height_for_width, to_csv, describe, (GDestroyNotify)veil_newcomer_unref, FALSE};
    return veil_figure_new(&kind, veil_newcomer_ref(newcomer));
}
