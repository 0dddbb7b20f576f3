#include "base/i18n.h"
#include "base/number.h"
#include "base/text.h"
#include "fidelity/rehearsal-figures.h"
#include "fidelity/sheet.h"
#include "picture/graph-figure.h"

enum {
    LEGEND_ROWS = 2
};

/* In multiples of the type size. */
static const double title_height = 1.5;
static const double gap = 1;

static void free_positions(gpointer data)
{
    VeilPositions **positions = data;
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++)
        veil_positions_unref(positions[side]);
    g_free(data);
}

static double draw_head(const VeilRehearsalSheet *sheet, VeilTwin side, cairo_t *cr, double width,
                        const VeilTheme *theme)
{
    const double top = title_height * theme->type_size;
    if (cr != NULL) {
        veil_draw_set_colour(cr, theme->ink, 1);
        veil_draw_text(cr, theme, veil_twin_get_title(side), 0, 0,
                       (VeilTextStyle){.max_width = width, .bold = TRUE});
        cairo_save(cr);
        cairo_translate(cr, 0, top);
    }
    const double legend = veil_graph_legend_draw(sheet->rehearsal->graphs->drawn[side], cr, theme,
                                                 width, LEGEND_ROWS);
    if (cr != NULL)
        cairo_restore(cr);
    return top + legend;
}

static double measure_heads(const VeilRehearsalSheet *sheet, double width, const VeilTheme *theme)
{
    return fmax(draw_head(sheet, VEIL_TWIN_REAL, NULL, width, theme),
                draw_head(sheet, VEIL_TWIN_MADE, NULL, width, theme));
}

static void draw(const VeilRehearsalSheet *sheet, cairo_t *cr, VeilSize size,
                 const VeilTheme *theme)
{
    VeilPositions *const *positions = sheet->data;
    const double em = theme->type_size;
    const double width = size.width / 2 - gap * em;
    const double top = measure_heads(sheet, width, theme);
    veil_draw_set_colour(cr, theme->grid, 1);
    cairo_rectangle(cr, size.width / 2, 0, 0.08 * em, size.height);
    cairo_fill(cr);
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT && width > 0 && size.height > top; side++) {
        const VeilGraphPicture picture = {.cohort = sheet->rehearsal->graphs->drawn[side],
                                          .positions = positions[side],
                                          .theme = *theme,
                                          .size = {width, size.height - top},
                                          .camera = VEIL_CAMERA_FIT};
        cairo_save(cr);
        cairo_translate(cr, round(side * (size.width - width)), 0);
        draw_head(sheet, side, cr, width, theme);
        cairo_translate(cr, 0, round(top));
        if (positions[side] != NULL)
            veil_graph_picture_draw(&picture, cr, veil_figure_get_job(cr), NULL);
        cairo_restore(cr);
    }
}

static double height_for_width(const VeilRehearsalSheet *sheet, double width,
                               const VeilTheme *theme)
{
    return measure_heads(sheet, width / 2 - gap * theme->type_size, theme) + 0.36 * width;
}

static char *to_csv(const VeilStandInRehearsal *rehearsal)
{
    const VeilTwinGraphs *graphs = rehearsal->graphs;
    GString *csv = g_string_new("graph,k,drawn_patients,measured_patients,homophily\n");
    for (VeilTwin side = 0; side < VEIL_TWIN_COUNT; side++) {
        veil_csv_append_text(csv, veil_twin_get_key(side));
        veil_csv_append_number(csv, graphs->k);
        veil_csv_append_number(csv, graphs->drawn[side]->patient_count);
        veil_csv_append_number(csv, graphs->measured);
        veil_csv_append_number(csv, graphs->homophily[side]);
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, FALSE);
}

VeilFigure *veil_stand_in_graphs_figure_new(const VeilStandInRehearsal *rehearsal,
                                            const VeilPositions *real, const VeilPositions *made)
{
    static const VeilRehearsalSheetKind kind = {VEIL_FINDING_HOMOPHILY, draw, height_for_width,
                                                to_csv, .free_data = free_positions};
    VeilPositions **positions = g_new(VeilPositions *, VEIL_TWIN_COUNT);
    positions[VEIL_TWIN_REAL] = real != NULL ? veil_positions_ref(real) : NULL;
    positions[VEIL_TWIN_MADE] = made != NULL ? veil_positions_ref(made) : NULL;
    const guint k = rehearsal->graphs->k;
    GString *key = g_string_new(NULL);
    g_string_printf(key,
                    ngettext("Each patient is linked to the %u most similar other.",
                             "Each patient is linked to the %u most similar others.", k),
                    k);
    if (rehearsal->graphs->is_sample) {
        g_string_append_c(key, ' ');
        g_string_append_printf(key, _("A random %d of each are drawn."), VEIL_MOST_DRAWN_PATIENTS);
    }
    return veil_rehearsal_sheet_into_figure(
        (VeilRehearsalSheet){&kind, rehearsal, _("The population graph, real and made up"),
                             g_string_free(key, FALSE), positions});
}
