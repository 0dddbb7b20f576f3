#include "generate/small-graph-picture.h"

#include "base/i18n.h"

#include <math.h>

/* Nodes closer than this many type sizes would only blot out the edges. */
#define LEAST_EDGE_WITH_NODES 0.33
#define LONGEST_EDGE 8

VeilColour veil_gallery_colour(const VeilGenerationSession *session, gboolean is_generated,
                               const VeilTheme *theme)
{
    if (!is_generated || session->current == NULL)
        return theme->muted;
    return veil_theme_colour(theme, session->current->settings.method);
}

double veil_stress_layout_fit(const VeilStressLayout *laid_out, cairo_rectangle_t cell,
                              const VeilTheme *theme)
{
    const double margin = 0.5 * theme->type_size;
    const double fit = MIN((cell.width - margin) / (laid_out->width + 0.4),
                           (cell.height - margin) / (laid_out->height + 0.4));
    return CLAMP(fit, 1e-3, LONGEST_EDGE * theme->type_size);
}

static void draw_edges(cairo_t *cr, const VeilStressLayout *laid_out, double scale)
{
    const VeilGraph *graph = laid_out->graph;
    const VeilPlace *points = laid_out->points;
    for (guint32 node = 0; node < graph->node_count; node++) {
        const guint32 *neighbours = veil_graph_neighbours(graph, node);
        for (guint32 i = 0; i < veil_graph_degree(graph, node) && neighbours[i] < node; i++) {
            cairo_move_to(cr, scale * points[node].x, scale * points[node].y);
            cairo_line_to(cr, scale * points[neighbours[i]].x, scale * points[neighbours[i]].y);
        }
        cairo_stroke(cr);
    }
}

void veil_draw_small_graph(cairo_t *cr, const VeilTheme *theme, const VeilStressLayout *laid_out,
                           cairo_rectangle_t cell, double scale, VeilColour colour)
{
    const double type = theme->type_size;
    cairo_save(cr);
    veil_draw_rounded_path(cr, cell, 0.5 * type);
    veil_draw_set_colour(cr, colour, theme->kind == VEIL_THEME_DARK ? 0.1 : 0.06);
    cairo_fill(cr);
    cairo_rectangle(cr, floor(cell.x), floor(cell.y), ceil(cell.width), ceil(cell.height));
    cairo_clip(cr);

    cairo_translate(cr, cell.x + cell.width / 2, cell.y + cell.height / 2);
    /* The more crowded the graph, the finer its nodes and edges. */
    const double area = (laid_out->width + 0.4) * (laid_out->height + 0.4);
    const double room = scale * MIN(sqrt(area / laid_out->graph->node_count), 1);
    const double crowding = veil_graph_edge_count(laid_out->graph) / area;
    veil_draw_set_colour(cr, colour, CLAMP(4 / sqrt(crowding + 1), 0.25, 0.8));
    veil_draw_set_line(cr, 0, CLAMP(0.08 * room, 0.05 * type, 0.13 * type));
    draw_edges(cr, laid_out, scale);

    veil_draw_set_colour(cr, colour, 1);
    const double radius = MIN(0.06 * type + 0.11 * room, 0.3 * type);
    for (guint32 node = 0; node < laid_out->graph->node_count; node++) {
        if (scale < LEAST_EDGE_WITH_NODES * type && veil_graph_degree(laid_out->graph, node) > 0)
            continue;
        cairo_arc(cr, scale * laid_out->points[node].x, scale * laid_out->points[node].y, radius, 0,
                  2 * G_PI);
        cairo_fill(cr);
    }
    cairo_restore(cr);
}

void veil_draw_copy_mark(cairo_t *cr, const VeilTheme *theme, cairo_rectangle_t cell)
{
    const double type = theme->type_size;
    const VeilTextStyle style = {.scale = 0.7, .bold = TRUE};
    /* Translators: marks a generated graph that is a copy of a real one. */
    const char *text = _("copy");
    const VeilSize size = veil_measure_text(theme, text, style);
    const cairo_rectangle_t mark = {cell.x + cell.width - size.width - type, cell.y + 0.25 * type,
                                    size.width + 0.75 * type, size.height + 0.15 * type};
    veil_draw_rounded_path(cr, mark, mark.height / 2);
    veil_draw_set_colour(cr, (VeilColour){0.98, 0.83, 0.36}, 1);
    cairo_fill(cr);
    cairo_set_source_rgb(cr, 0.2, 0.15, 0);
    veil_draw_text(cr, theme, text, mark.x + 0.375 * type, mark.y + 0.04 * type, style);
}

void veil_draw_side_title(cairo_t *cr, const VeilTheme *theme, cairo_rectangle_t side,
                          const char *title, const char *remark)
{
    const double type = theme->type_size;
    const double y = side.y + 0.7 * type;
    veil_draw_set_colour(cr, theme->ink, 1);
    const VeilTextStyle bold = {.bold = TRUE, .anchor_y = 0.5, .max_width = side.width};
    const double used = veil_draw_text(cr, theme, title, side.x, y, bold).width + 0.6 * type;
    veil_draw_set_colour(cr, theme->muted, 1);
    if (side.width - used > 2 * type)
        veil_draw_text(
            cr, theme, remark, side.x + used, y + 0.05 * type,
            (VeilTextStyle){.scale = 0.85, .anchor_y = 0.5, .max_width = side.width - used});
}
