#include "app/widgets/lasso.h"

void veil_lasso_extend(GArray **lasso, VeilPoint start, double x, double y)
{
    if (*lasso == NULL) {
        *lasso = g_array_new(FALSE, FALSE, sizeof(VeilPoint));
        g_array_append_val(*lasso, start);
    }
    const VeilPoint next = {start.x + (float)x, start.y + (float)y};
    g_array_append_val(*lasso, next);
}

void veil_lasso_draw(const GArray *lasso, cairo_t *cr, const VeilTheme *theme)
{
    cairo_new_path(cr);
    for (guint i = 0; i < lasso->len; i++)
        cairo_line_to(cr, g_array_index(lasso, VeilPoint, i).x,
                      g_array_index(lasso, VeilPoint, i).y);
    cairo_close_path(cr);
    veil_draw_set_colour(cr, theme->ink, 0.08);
    cairo_fill_preserve(cr);
    veil_draw_set_colour(cr, theme->ink, 0.9);
    veil_draw_set_line(cr, 1, 0.1 * theme->type_size);
    cairo_stroke(cr);
}
