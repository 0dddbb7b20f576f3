/* Inside a document: everything is cut into strips as wide as the text, which are stacked on pages.
 * Lengths are in points. */
#pragma once

#include "draw/figure.h"

#define VEIL_PAGE_WIDTH 595.276
#define VEIL_PAGE_HEIGHT 841.89
#define VEIL_PAGE_MARGIN 56.0
#define VEIL_BODY_WIDTH (VEIL_PAGE_WIDTH - 2 * VEIL_PAGE_MARGIN)
#define VEIL_BODY_HEIGHT 712.0
#define VEIL_BODY_TYPE 9.5
#define VEIL_FIGURE_TYPE 8.5

#define VEIL_DOCUMENT_ACCENT ((VeilColour){0.0, 0.33, 0.54})
#define VEIL_DOCUMENT_ALERT ((VeilColour){0.64, 0.24, 0.0})

/* One line of text, centred on the height `y` in its strip. */
typedef struct {
    char *text;
    double x;
    double y;
    VeilTextStyle style;
    VeilColour colour;
    gboolean is_code;
    double rule; /* the length of a line to write on, just above it; or 0 */
} VeilRun;

typedef struct {
    double gap; /* above it, except at the top of a page */
    double height;
    GArray *runs; /* VeilRun */
    VeilFigure *figure;
    double figure_scale;
    const VeilColour *tint; /* static; NULL for none */
    gboolean is_underlined;

    gboolean starts_page;
    gboolean keeps_next;
    guint header;  /* of a table's row: the index of the strip to repeat above it, or VEIL_UNSET */
    char *outline; /* its entry there, or NULL */
    gboolean is_outline_child;
} VeilStrip;

struct VeilDocument {
    char *title;
    char *mark;
    gboolean mark_is_warning;
    gboolean is_unnumbered;
    GArray *strips; /* VeilStrip */
    guint figure_count;
    gboolean wants_break;
    gboolean was_fact;
    GArray *columns; /* VeilDocumentColumn, of the table that was begun last; without headings */
    guint header;
};

VeilTheme veil_document_theme(gboolean is_code);
