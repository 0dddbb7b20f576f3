/* A figure built around a picture of the population graph: a title, a legend, the picture, and
 * sentences under it. It shows real patients, and says so. */
#pragma once

#include "draw/figure.h"
#include "picture/graph-picture.h"

/* What one kind of sheet does with its data. */
typedef struct {
    /* Draws from the origin and returns the height. With a NULL `cr` it only measures. */
    double (*draw_legend)(gconstpointer data, cairo_t *cr, const VeilTheme *theme, double width);
    void (*draw_picture)(gconstpointer data, const VeilGraphPicture *picture, cairo_t *cr);
    char *(*to_csv)(gconstpointer data);
    GDestroyNotify free;
    char *(*describe_patient)(gconstpointer data, guint32 patient); /* may be NULL */
} VeilGraphSheetKind;

typedef struct {
    const VeilGraphSheetKind *kind; /* static */
    gpointer data;
    char *title;
    char *finding; /* what it shows */
    char *key;     /* how to read it */
} VeilGraphSheet;

/* Takes the sheet's data and texts, and keeps a reference to the other two. */
VeilFigure *veil_graph_sheet_into_figure(VeilGraphSheet sheet, const VeilCohort *cohort,
                                         const VeilPositions *positions);

const char *veil_graph_sheet_notice(const VeilCohort *cohort);

/* For a view that zooms and pans: what such a figure was made from. The picture has no size yet. */
const VeilGraphSheet *veil_figure_get_sheet(const VeilFigure *figure);
VeilGraphPicture veil_figure_get_sheet_picture(const VeilFigure *figure);
