#include "app/widgets/label-widths.h"

#include <gtk/gtk.h>

static void (*measure_label)(GtkWidget *, GtkOrientation, int, int *, int *, int *, int *);

/* In Pango units, as GTK reckons a label's width-chars. */
static int measure_character(PangoLayout *layout)
{
    PangoFontMetrics *metrics =
        pango_context_get_metrics(pango_layout_get_context(layout), NULL, NULL);
    const int width = MAX(pango_font_metrics_get_approximate_char_width(metrics),
                          pango_font_metrics_get_approximate_digit_width(metrics));
    pango_font_metrics_unref(metrics);
    return width;
}

static gboolean breaks_anywhere(GtkLabel *label)
{
    return gtk_label_get_wrap(label) && gtk_label_get_wrap_mode(label) != PANGO_WRAP_WORD &&
           gtk_label_get_width_chars(label) < 0 &&
           gtk_label_get_ellipsize(label) == PANGO_ELLIPSIZE_NONE;
}

static void measure_widths(GtkLabel *label, int *minimum, int *natural)
{
    g_autoptr(PangoLayout) layout = pango_layout_copy(gtk_label_get_layout(label));
    const int character = measure_character(layout);
    const int most = gtk_label_get_max_width_chars(label);
    int width = 0;
    pango_layout_set_width(layout, most >= 0 ? most * character : -1);
    pango_layout_get_size(layout, &width, NULL);
    *natural = PANGO_PIXELS_CEIL(width);
    *minimum = MIN(*natural, PANGO_PIXELS_CEIL(2 * character));
}

static void measure(GtkWidget *label, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
    if (orientation == GTK_ORIENTATION_HORIZONTAL && breaks_anywhere(GTK_LABEL(label)))
        measure_widths(GTK_LABEL(label), minimum, natural);
    else
        measure_label(label, orientation, orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1,
                      minimum, natural, minimum_baseline, natural_baseline);
}

/* GtkLabel cannot be subclassed, and libadwaita's rows make labels of their own. */
void veil_label_widths_simplify(void)
{
    GtkWidgetClass *class = g_type_class_ref(GTK_TYPE_LABEL);
    if (class->measure == measure)
        return;
    measure_label = class->measure;
    class->measure = measure;
}
