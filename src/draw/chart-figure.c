#include "draw/chart-figure.h"

#include "base/i18n.h"
#include "base/text.h"
#include "draw/chart-draw.h"

#include <math.h>

static void append_csv_rows(GString *csv, const VeilSeries *series)
{
    for (guint i = 0; i < series->points->len; i++) {
        const VeilChartPoint *point = veil_series_point(series, i);
        const gboolean has_band = point->below > 0 || point->above > 0;
        veil_csv_append_text(csv, series->label != NULL ? series->label : "");
        veil_csv_append_number(csv, point->x);
        veil_csv_append_number(csv, point->y);
        veil_csv_append_number(csv, has_band ? point->y - point->below : NAN);
        veil_csv_append_number(csv, has_band ? point->y + point->above : NAN);
        veil_csv_append_number(csv, veil_series_is_histogram(series) ? point->bin_width : NAN);
        g_string_append_c(csv, '\n');
    }
}

static char *chart_to_csv(gconstpointer data)
{
    const VeilChart *chart = data;
    if (chart->source.data != NULL)
        return chart->source.to_csv(chart->source.data);
    GString *csv = g_string_new("series");
    veil_csv_append_text(csv, veil_axis_name(&chart->x));
    veil_csv_append_text(csv, veil_axis_name(&chart->y));
    g_string_append(csv, ",low,high,bin_width\n");
    for (guint i = 0; i < chart->series->len; i++)
        append_csv_rows(csv, veil_chart_series(chart, i));
    return g_string_free(csv, FALSE);
}

static char *describe_chart(gconstpointer data)
{
    const VeilChart *chart = data;
    GString *text = g_string_new(NULL);
    /* Translators: the names of the vertical and the horizontal axis. */
    g_string_printf(text, _("A chart of “%s” against “%s”."), veil_axis_name(&chart->y),
                    veil_axis_name(&chart->x));
    if (chart->lower_title != NULL)
        /* Translators: the title of a second chart. */
        g_string_append_printf(g_string_append_c(text, ' '), _("Under it: “%s”."),
                               chart->lower_title);
    if (chart->summary != NULL)
        g_string_append_printf(text, " %s", chart->summary);
    return g_string_free(text, FALSE);
}

#define CHART_KIND(is_patient_data)                                                                \
    {                                                                                              \
        veil_chart_draw, veil_chart_height_for_width, chart_to_csv, describe_chart,                \
            veil_chart_free, is_patient_data                                                       \
    }
static const VeilFigureKind ordinary_kind = CHART_KIND(FALSE);
static const VeilFigureKind patient_data_kind = CHART_KIND(TRUE);

VeilFigure *veil_chart_into_figure(VeilChart *chart)
{
    veil_chart_fit_axes(chart);
    return veil_figure_new(chart->holds_patient_data ? &patient_data_kind : &ordinary_kind, chart);
}

const VeilChart *veil_figure_get_chart(const VeilFigure *figure)
{
    const VeilChart *chart = veil_figure_get_data(figure, &ordinary_kind);
    return chart != NULL ? chart : veil_figure_get_data(figure, &patient_data_kind);
}
