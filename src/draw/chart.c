#include "draw/chart.h"

#include <math.h>

static void clear_series(gpointer series)
{
    g_array_unref(((VeilSeries *)series)->points);
}

VeilChart *veil_chart_new(void)
{
    VeilChart *chart = g_new0(VeilChart, 1);
    chart->series = g_array_new(FALSE, FALSE, sizeof(VeilSeries));
    g_array_set_clear_func(chart->series, clear_series);
    chart->references = g_array_new(FALSE, FALSE, sizeof(VeilReferenceLine));
    chart->texts = g_string_chunk_new(1024);
    return chart;
}

void veil_chart_free(gpointer data)
{
    VeilChart *chart = data;
    if (chart->source.data != NULL)
        chart->source.free(chart->source.data);
    g_array_unref(chart->series);
    g_array_unref(chart->references);
    g_string_chunk_free(chart->texts);
    g_free(chart);
}

const char *veil_chart_text(VeilChart *chart, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert(chart->texts, valid);
}

void veil_chart_add_series(VeilChart *chart, VeilSeries series)
{
    series.points = g_array_new(FALSE, FALSE, sizeof(VeilChartPoint));
    g_array_append_val(chart->series, series);
}

void veil_chart_add_point(VeilChart *chart, VeilChartPoint point)
{
    g_return_if_fail(chart->series->len > 0);
    point.below = isfinite(point.below) ? point.below : 0;
    point.above = isfinite(point.above) ? point.above : 0;
    g_array_append_val(veil_chart_series(chart, chart->series->len - 1)->points, point);
}

void veil_chart_add_reference(VeilChart *chart, VeilReferenceLine line)
{
    g_array_append_val(chart->references, line);
}

typedef struct {
    VeilAxis *axis;
    double low;
    double high;
} Extent;

static void include(Extent *extent, double value)
{
    if (!veil_axis_can_place(extent->axis, value))
        return;
    extent->low = MIN(extent->low, value);
    extent->high = MAX(extent->high, value);
}

static void include_series(Extent *x, Extent *y, const VeilSeries *series)
{
    if (veil_series_is_histogram(series))
        include(y, 0);
    for (guint i = 0; i < series->points->len; i++) {
        const VeilChartPoint *point = veil_series_point(series, i);
        include(x, point->x);
        include(x, point->x + point->bin_width);
        include(y, point->y);
        include(y, point->y - point->below);
        include(y, point->y + point->above);
    }
}

static void fit_unless_given(const Extent *extent)
{
    VeilAxis *axis = extent->axis;
    if (!(axis->min < axis->max) || !veil_axis_can_place(axis, axis->min) ||
        !isfinite(axis->max - axis->min))
        veil_axis_fit(axis, extent->low, extent->high);
}

void veil_chart_fit_axes(VeilChart *chart)
{
    Extent x = {&chart->x, INFINITY, -INFINITY};
    Extent y = {&chart->y, INFINITY, -INFINITY};
    for (guint i = 0; i < chart->series->len; i++)
        if (!veil_chart_series(chart, i)->is_lower)
            include_series(&x, &y, veil_chart_series(chart, i));
    for (guint i = 0; i < chart->references->len; i++) {
        const VeilReferenceLine *line = &g_array_index(chart->references, VeilReferenceLine, i);
        include(line->is_vertical ? &x : &y, line->value);
    }
    fit_unless_given(&x);
    fit_unless_given(&y);
}
