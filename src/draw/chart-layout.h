/* Where the parts of a chart lie at one size. Drawing and hit-testing share it, so they agree. */
#pragma once

#include "draw/chart.h"

/* Of the theme's type size. */
#define VEIL_CHART_SMALL_TYPE 0.92
#define VEIL_CHART_MARKER_RADIUS 0.3

/* A plain value that borrows the chart. It is of one panel, at first the upper left. */
typedef struct {
    const VeilChart *chart;
    VeilTheme theme;
    VeilSize size;
    cairo_rectangle_t plot; /* inside the axes, without the place for infinity */
    double inset;           /* from the plot's sides to the ends of the horizontal range */
    double infinity_left;   /* the place for infinity; empty, at the plot's right, if it has none */
    double infinity_right;
    VeilTicks x_ticks;
    VeilTicks y_ticks;
    double legend_top;
    double x_title_top;
    double footnote_top;

    guint column;
    gboolean is_lower;
    double column_stride;
    struct {
        double top;
        double height;
    } rows[2];
} VeilChartLayout;

VeilChartLayout veil_chart_lay_out(const VeilChart *chart, double width, double height,
                                   const VeilTheme *theme);

VeilChartLayout veil_chart_layout_panel(const VeilChartLayout *layout, guint column,
                                        gboolean is_lower);

static inline gboolean veil_chart_layout_holds(const VeilChartLayout *layout,
                                               const VeilSeries *series)
{
    return series->column == layout->column && series->is_lower == layout->is_lower;
}

static inline const VeilAxis *veil_chart_layout_y_axis(const VeilChartLayout *layout)
{
    return layout->is_lower ? &layout->chart->lower : &layout->chart->y;
}

/* The height that leaves the plot itself a pleasant shape. `chart` is a VeilChart. */
double veil_chart_height_for_width(gconstpointer chart, double width, const VeilTheme *theme);

double veil_chart_layout_x(const VeilChartLayout *layout, double value);
double veil_chart_layout_y(const VeilChartLayout *layout, double value);

typedef struct {
    double x;
    double y;
    gboolean is_valid;    /* it has coordinates, though perhaps outside the plot */
    gboolean is_visible;  /* and they are inside */
    gboolean is_detached; /* it stands at infinity */
} VeilChartSpot;

/* Where a point of any panel is drawn: for a histogram, the middle of the top of its bar. */
VeilChartSpot veil_chart_layout_spot(const VeilChartLayout *layout, guint series, guint point);

/* Draws the text around the plot: title, legend, axis titles and footnote. */
void veil_chart_draw_surround(const VeilChartLayout *layout, cairo_t *cr);

/* ---- A series' look, the same in the plot and in the legend ---- */

VeilColour veil_series_colour(const VeilSeries *series, const VeilTheme *theme);
void veil_series_stroke(const VeilSeries *series, cairo_t *cr, const VeilTheme *theme);
/* Keeps the path, so that it can be stroked next. */
void veil_series_fill(const VeilSeries *series, cairo_t *cr, const VeilTheme *theme);
void veil_series_draw_marker(const VeilSeries *series, cairo_t *cr, const VeilTheme *theme,
                             double x, double y);
