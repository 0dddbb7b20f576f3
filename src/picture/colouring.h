/* What a graph picture's markers show: a category by colour and shape, or a number on a scale that
 * colour-blind readers can follow. Immutable and counted by reference. */
#pragma once

#include "base/shared.h"
#include "draw/theme.h"
#include "picture/variable.h"

typedef struct {
    VeilVariable *variable;
    guint32 mark_count;
    gint32 *marks; /* each patient's level, or step of the scale; -1 where the value is missing */
    guint32 missing_count;
    double low; /* the scale's ends; outliers take their colours */
    double high;
    gboolean has_lower;
    gboolean has_higher;
} VeilColouring;

/* `variable` is a number or a category. */
VeilColouring *veil_colouring_new(const VeilVariable *variable);
VEIL_DECLARE_SHARED(VeilColouring, veil_colouring)

/* For these two, a NULL `colouring` is that by outcome. */
static inline gboolean veil_colouring_is_scale(const VeilColouring *colouring)
{
    return colouring != NULL && colouring->variable->type == VEIL_COLUMN_NUMBER;
}

void veil_colouring_draw_marker(const VeilColouring *colouring, cairo_t *cr, const VeilTheme *theme,
                                gint32 mark, double x, double y, double radius);

/* Draws from the origin, in at most `max_rows` rows of `width`, and returns the height. With a NULL
 * `cr` it only measures. */
double veil_colouring_draw_legend(const VeilColouring *colouring, cairo_t *cr,
                                  const VeilTheme *theme, double width, guint max_rows);
