#include "base/i18n.h"
#include "draw/chart-figure.h"
#include "lesson/lesson-figures.h"

#include <math.h>

/* In type sizes. */
#define MARGIN 0.8
#define ROW_HEIGHT 1.9

enum {
    BINS = 48
};

/* ---- The answers ---- */

static const char *name_table(guint table)
{
    return table == 0 ? _("Without her") : _("With her");
}

static void add_histogram(VeilChart *chart, const VeilTwoTables *tables, guint table)
{
    const double width = (chart->x.max - chart->x.min) / BINS;
    guint counts[BINS] = {0};
    for (guint i = 0; i < VEIL_TWO_TABLES_TRIALS; i++) {
        const double bin = floor((tables->trials[table][i] - chart->x.min) / width);
        if (bin >= 0 && bin < BINS)
            counts[(guint)bin]++;
    }
    veil_chart_add_series(chart,
                          (VeilSeries){.label = name_table(table),
                                       .shape = table == 0 ? VEIL_SERIES_BARS : VEIL_SERIES_STEPS,
                                       .colour = table});
    for (guint bin = 0; bin < BINS; bin++)
        veil_chart_add_point(chart,
                             (VeilChartPoint){.x = chart->x.min + bin * width,
                                              .y = (double)counts[bin] / VEIL_TWO_TABLES_TRIALS,
                                              .bin_width = width});
}

/* The axis widens in steps, so that a drag is seen to spread the answers. */
static double find_reach(double deviation)
{
    double reach = 3;
    while (reach < 0.5 + 3 * deviation)
        reach *= 4;
    return reach;
}

static VeilFigure *new_chart(const VeilTwoTables *tables)
{
    VeilChart *chart = veil_chart_new();
    const double reach = find_reach(tables->deviation);
    /* Half a bin off, so that an exact answer lies in the middle of its bar. */
    const double middle = VEIL_TWO_TABLES_ILL + 0.5 + reach / BINS;
    chart->x = (VeilAxis){
        .title = tables->settings.answers > 1 ? _("Mean of the answers to “How many are ill?”")
                                              : _("Answer to “How many are ill?”"),
        .is_count = TRUE,
        .min = middle - reach,
        .max = middle + reach,
    };
    chart->y = (VeilAxis){.title = _("How often"), .is_share = TRUE};
    add_histogram(chart, tables, 0);
    add_histogram(chart, tables, 1);
    chart->summary = veil_chart_text(
        chart,
        _("Two made-up tables differ in one patient. From answers that cost ε = %s in all, at δ = "
          "%s, the right table was guessed in %s of %s trials."),
        veil_number_show_upward(tables->spent, 3).text,
        veil_typeset_number(veil_number_show(tables->settings.delta, 3)).text,
        veil_number_show_percent(tables->guessed, 1).text,
        veil_number_show_count((guint64)2 * VEIL_TWO_TABLES_TRIALS).text);
    chart->footnote = chart->summary;
    return veil_chart_into_figure(chart);
}

/* ---- The tables ---- */

static void draw_patient(cairo_t *cr, double x, double y, double size, gboolean is_ill)
{
    cairo_new_path(cr);
    cairo_arc(cr, x, y - 0.28 * size, 0.2 * size, 0, 2 * G_PI);
    cairo_new_sub_path(cr);
    cairo_arc(cr, x, y + 0.42 * size, 0.38 * size, G_PI, 2 * G_PI);
    cairo_close_path(cr);
    veil_draw_set_line(cr, 0, 0.07 * size);
    if (is_ill)
        cairo_fill_preserve(cr);
    cairo_stroke(cr);
}

static void draw_tables(cairo_t *cr, double width, const VeilTheme *theme)
{
    const double type = theme->type_size;
    const VeilTextStyle style = {.anchor_y = 0.5, .bold = TRUE, .max_width = 0.25 * width};
    const double left =
        2 * MARGIN * type + MAX(veil_measure_text(theme, name_table(0), style).width,
                                veil_measure_text(theme, name_table(1), style).width);
    for (guint table = 0; table < 2; table++) {
        const double y = (MARGIN + ROW_HEIGHT * (table + 0.5)) * type;
        const double pitch =
            CLAMP((width - left - 6 * type) / (VEIL_TWO_TABLES_PATIENTS + 1.5), 1, 1.5 * type);
        const double end = left + (VEIL_TWO_TABLES_PATIENTS + 1.5) * pitch;
        const guint ill = VEIL_TWO_TABLES_ILL + table;
        /* Translators: how many patients of a table are ill. Keep it short. */
        g_autofree char *count = g_strdup_printf(ngettext("%u ill", "%u ill", ill), ill);
        veil_draw_set_colour(cr, theme->ink, 1);
        veil_draw_text(cr, theme, name_table(table), MARGIN * type, y, style);
        veil_draw_text(cr, theme, count, end, y, style);
        veil_draw_set_colour(cr, theme->muted, 1);
        for (guint i = 0; i < VEIL_TWO_TABLES_PATIENTS; i++)
            draw_patient(cr, left + (i + 0.5) * pitch, y, pitch, i < VEIL_TWO_TABLES_ILL);
        veil_draw_set_colour(cr, veil_theme_colour(theme, 1), 1);
        if (table == 1)
            draw_patient(cr, end - pitch, y, pitch, TRUE);
    }
}

/* ---- The figure, whose data is the chart's figure ---- */

static double get_tables_height(const VeilTheme *theme)
{
    return (MARGIN + 2 * ROW_HEIGHT) * theme->type_size;
}

static void draw(gconstpointer chart, cairo_t *cr, double width, double height,
                 const VeilTheme *theme)
{
    draw_tables(cr, width, theme);
    cairo_translate(cr, 0, get_tables_height(theme));
    veil_figure_draw(chart, cr, width, MAX(height - get_tables_height(theme), 1), theme);
}

static double height_for_width(gconstpointer chart, double width, const VeilTheme *theme)
{
    return 0.8 * veil_figure_get_height(chart, width, theme) + get_tables_height(theme);
}

static char *to_csv(gconstpointer chart)
{
    return veil_figure_to_csv(chart);
}

static char *describe(gconstpointer chart)
{
    return g_strdup(veil_figure_get_chart(chart)->summary);
}

VeilFigure *veil_two_tables_figure_new(const VeilTwoTables *tables)
{
    static const VeilFigureKind kind = {
        draw, height_for_width, to_csv, describe, (GDestroyNotify)veil_figure_unref, FALSE};
    return veil_figure_new(&kind, new_chart(tables));
}
