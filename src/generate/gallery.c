#include "generate/gallery.h"

#include "base/i18n.h"
#include "base/number.h"
#include "base/text.h"
#include "generate/small-graph-picture.h"

#include <math.h>

/* In type sizes. A side with less area than this shows half as many graphs. */
#define ROOM_FOR_ALL 480
#define MARGIN 0.8
#define GAP 0.3
#define TITLE_HEIGHT 1.8
#define FOOTNOTE_HEIGHT 3.2
#define MOST_COLUMNS 4

const VeilStressLayout *veil_gallery_get_layout(const VeilGenerationSession *session, guint picture)
{
    if (picture < VEIL_GALLERY_SIZE)
        return session->layouts[picture];
    return session->current != NULL && picture < VEIL_GALLERY_PICTURES
               ? session->current->layouts[picture - VEIL_GALLERY_SIZE]
               : NULL;
}

static gboolean is_copy(const VeilGenerationSession *session, guint picture)
{
    return picture >= VEIL_GALLERY_SIZE && veil_session_samples(session) != NULL &&
           session->current->twins[picture - VEIL_GALLERY_SIZE].copy_of != VEIL_NO_TWIN;
}

char *veil_gallery_describe_picture(const VeilGenerationSession *session, guint picture)
{
    const VeilGraph *graph = veil_gallery_get_layout(session, picture)->graph;
    const char *kind = picture < VEIL_GALLERY_SIZE ? _("Real graph")
                       : is_copy(session, picture) ? _("Copy of a training graph")
                                                   : _("Generated graph");
    return g_strdup_printf(_("%s. Nodes: %s. Edges: %s."), kind,
                           veil_number_show_count(graph->node_count).text,
                           veil_number_show_count(veil_graph_edge_count(graph) / 2).text);
}

/* ---- Layout ---- */

static void place_cells(VeilGalleryLayout *layout, guint count, guint columns, double type)
{
    const guint rows = (count + columns - 1) / columns;
    for (guint picture = 0; picture < VEIL_GALLERY_PICTURES; picture++) {
        const cairo_rectangle_t side = layout->sides[picture / VEIL_GALLERY_SIZE];
        const guint index = picture % VEIL_GALLERY_SIZE;
        const guint row = index / columns;
        const double width = (side.width + GAP * type) / columns;
        const double height = (side.height + (GAP - TITLE_HEIGHT) * type) / rows;
        layout->cells[picture] = (cairo_rectangle_t){
            side.x + (index % columns) * width, side.y + TITLE_HEIGHT * type + row * height,
            index < count ? MAX(width - GAP * type, 0) : 0, MAX(height - GAP * type, 0)};
    }
}

/* The longest edge at which the pictures from `first` up to `end` all fit. */
static double fit_pictures(const VeilGenerationSession *session, const VeilGalleryLayout *layout,
                           guint first, guint end, const VeilTheme *theme)
{
    double scale = INFINITY;
    for (guint picture = first; picture < end; picture++) {
        const VeilStressLayout *laid_out = veil_gallery_get_layout(session, picture);
        if (laid_out != NULL && layout->cells[picture].width > 0)
            scale = MIN(scale, veil_stress_layout_fit(laid_out, layout->cells[picture], theme));
    }
    return scale;
}

/* The scale for unfinished samples shrinks in steps, and only when several do not fit: one that is
 * briefly too large is clipped, rather than shrinking all the others. */
static double fit_unfinished(const VeilGenerationSession *session, const VeilGalleryLayout *layout,
                             const VeilTheme *theme)
{
    double scale = fit_pictures(session, layout, 0, VEIL_GALLERY_SIZE, theme);
    while (TRUE) {
        guint too_large = 0;
        for (guint picture = VEIL_GALLERY_SIZE; picture < VEIL_GALLERY_PICTURES; picture++)
            too_large += fit_pictures(session, layout, picture, picture + 1, theme) < scale;
        if (too_large <= VEIL_GALLERY_SIZE / 4 || isinf(scale))
            return scale;
        scale *= 0.8;
    }
}

/* The real graphs choose the grid, so that it stays put while the others change. */
static void choose_grid(const VeilGenerationSession *session, VeilGalleryLayout *layout,
                        guint count, const VeilTheme *theme)
{
    guint best = MIN(count, 2);
    double largest = 0;
    for (guint columns = 1; session->layouts[0] != NULL && columns <= MOST_COLUMNS; columns++) {
        place_cells(layout, count, columns, theme->type_size);
        const double scale = fit_pictures(session, layout, 0, VEIL_GALLERY_SIZE, theme);
        if (count % columns == 0 && scale > largest) {
            largest = scale;
            best = columns;
        }
    }
    place_cells(layout, count, best, theme->type_size);
}

VeilGalleryLayout veil_gallery_lay_out(const VeilGenerationSession *session, VeilSize size,
                                       const VeilTheme *theme)
{
    const double type = theme->type_size;
    const double margin = MARGIN * type;
    const double footnote = theme->kind == VEIL_THEME_PRINT ? FOOTNOTE_HEIGHT * type : 0;
    const double width = MAX(size.width - 3.5 * margin, 2) / 2;
    const double height = MAX(size.height - 2 * margin - footnote, 1);
    VeilGalleryLayout layout = {
        .sides = {{margin, margin, width, height}, {2.5 * margin + width, margin, width, height}}};
    const gboolean has_room = width * height >= ROOM_FOR_ALL * type * type;
    choose_grid(session, &layout, has_room ? VEIL_GALLERY_SIZE : VEIL_GALLERY_SIZE / 2, theme);
    layout.scale = session->layouts[0] != NULL && veil_session_samples(session) == NULL
                       ? fit_unfinished(session, &layout, theme)
                       : fit_pictures(session, &layout, 0, VEIL_GALLERY_PICTURES, theme);
    for (guint picture = 0; picture < VEIL_GALLERY_PICTURES; picture++)
        if (veil_gallery_get_layout(session, picture) == NULL)
            layout.cells[picture].width = 0;
    return layout;
}

/* ---- The figure ---- */

static void draw_absence(cairo_t *cr, const VeilTheme *theme, cairo_rectangle_t side,
                         const char *text)
{
    veil_draw_set_colour(cr, theme->muted, 1);
    veil_draw_text(
        cr, theme, text, side.x + side.width / 2, side.y + side.height / 2,
        (VeilTextStyle){
            .anchor_x = 0.5, .anchor_y = 0.5, .max_width = 0.8 * side.width, .wraps = TRUE});
}

static void draw_titles(const VeilGenerationSession *session, cairo_t *cr,
                        const VeilGalleryLayout *layout, const VeilTheme *theme)
{
    const gboolean shows_reference = session->source.graphs == NULL && session->reference != NULL;
    veil_draw_side_title(cr, theme, layout->sides[0], _("Real"),
                         shows_reference ? session->reference->collection->name
                                         : veil_session_name(session));
    veil_draw_side_title(cr, theme, layout->sides[1], _("Generated"),
                         session->current != NULL ? session->current->name : "");
    if (session->layouts[0] == NULL)
        draw_absence(cr, theme, layout->sides[0],
                     _("A statistics file holds no graphs. Choose a file as the reference to see "
                       "real ones here."));
    if (veil_gallery_get_layout(session, VEIL_GALLERY_SIZE) == NULL)
        draw_absence(cr, theme, layout->sides[1], _("No graphs yet"));
}

static void draw(gconstpointer data, cairo_t *cr, double width, double height,
                 const VeilTheme *theme)
{
    const VeilGenerationSession *session = data;
    const VeilGalleryLayout layout =
        veil_gallery_lay_out(session, (VeilSize){width, height}, theme);
    draw_titles(session, cr, &layout, theme);
    for (guint picture = 0; picture < VEIL_GALLERY_PICTURES; picture++) {
        if (layout.cells[picture].width <= 0)
            continue;
        veil_draw_small_graph(cr, theme, veil_gallery_get_layout(session, picture),
                              layout.cells[picture], layout.scale,
                              veil_gallery_colour(session, picture >= VEIL_GALLERY_SIZE, theme));
        if (is_copy(session, picture))
            veil_draw_copy_mark(cr, theme, layout.cells[picture]);
    }
    if (theme->kind != VEIL_THEME_PRINT)
        return;
    const cairo_rectangle_t side = layout.sides[0];
    veil_draw_set_colour(cr, theme->muted, 1);
    veil_draw_text(cr, theme,
                   _("All graphs share one scale. “copy” marks a sample whose largest "
                     "component is a training graph’s. No privacy guarantee covers the real ones."),
                   side.x, side.y + side.height + 0.6 * theme->type_size,
                   (VeilTextStyle){.scale = 0.8, .max_width = width - 2 * side.x, .wraps = TRUE});
}

static double height_for_width(G_GNUC_UNUSED gconstpointer data, double width,
                               const VeilTheme *theme)
{
    return 0.6 * width + FOOTNOTE_HEIGHT * theme->type_size;
}

static char *to_csv(gconstpointer data)
{
    GString *csv = g_string_new("side,graph,nodes,edges,copy\n");
    for (guint picture = 0; picture < VEIL_GALLERY_PICTURES; picture++) {
        const VeilStressLayout *laid_out = veil_gallery_get_layout(data, picture);
        if (laid_out == NULL)
            continue;
        const VeilGenerationSession *session = data;
        const gboolean is_checked = picture >= VEIL_GALLERY_SIZE && session->training != NULL &&
                                    veil_session_samples(session) != NULL;
        veil_csv_append_text(csv, picture < VEIL_GALLERY_SIZE ? "real" : "generated");
        veil_csv_append_number(csv, picture % VEIL_GALLERY_SIZE + 1);
        veil_csv_append_number(csv, laid_out->graph->node_count);
        veil_csv_append_number(csv, veil_graph_edge_count(laid_out->graph) / 2.0);
        veil_csv_append_number(csv, is_checked ? (double)is_copy(session, picture) : (double)NAN);
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, FALSE);
}

static char *describe(gconstpointer data)
{
    return veil_session_summarise(data);
}

VeilFigure *veil_gallery_figure_new(const VeilGenerationSession *session)
{
    static const VeilFigureKind kind = {
        draw, height_for_width, to_csv, describe, (GDestroyNotify)veil_session_unref, TRUE};
    return veil_figure_new(&kind, veil_session_ref(session));
}
