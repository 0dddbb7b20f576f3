/* What the drawn figures of a rehearsal share. On the screen a sheet is its body alone; in print it
 * also has a title, its finding, how to read it, and the mark that it is not private. */
#pragma once

#include "draw/figure.h"
#include "fidelity/rehearsal.h"

typedef struct VeilRehearsalSheet VeilRehearsalSheet;

typedef struct {
    VeilStandInFinding finding;
    /* Draws from the origin. */
    void (*draw)(const VeilRehearsalSheet *sheet, cairo_t *cr, VeilSize size,
                 const VeilTheme *theme);
    double (*height_for_width)(const VeilRehearsalSheet *sheet, double width,
                               const VeilTheme *theme);
    char *(*to_csv)(const VeilStandInRehearsal *rehearsal);
    GDestroyNotify free_data; /* may be NULL */
    /* The words for a point of what it draws, or NULL. May itself be NULL. */
    char *(*read_out)(const VeilRehearsalSheet *sheet, VeilSize size, const VeilTheme *theme,
                      double x, double y);
} VeilRehearsalSheetKind;

struct VeilRehearsalSheet {
    const VeilRehearsalSheetKind *kind; /* static */
    const VeilStandInRehearsal *rehearsal;
    const char *title; /* static */
    char *key;         /* how to read it */
    gpointer data;
};

/* Takes the key and the data, and keeps a reference to the rehearsal. */
VeilFigure *veil_rehearsal_sheet_into_figure(VeilRehearsalSheet sheet);

/* How to read a figure of a rehearsal, which may be a chart. */
const char *veil_rehearsal_figure_get_key(const VeilFigure *figure);

/* The words for a point of a sheet on the screen, for the caller to free; NULL if there are none.
 */
char *veil_rehearsal_figure_read_out(const VeilFigure *figure, VeilSize size,
                                     const VeilTheme *theme, double x, double y);

/* `title` with the rehearsal's epsilon. The caller frees it. */
char *veil_rehearsal_write_title(const VeilStandInRehearsal *rehearsal, const char *title);
