#include "app/label-widths.h"

#include <gtk/gtk.h>

static void (*measure_label)(GtkWidget *, GtkOrientation, int, int *, int *, int *, int *);

static void measure(GtkWidget *label, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
    measure_label(label, orientation, orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1,
                  minimum, natural, minimum_baseline, natural_baseline);
}

/* GtkLabel cannot be subclassed, and libadwaita's rows make labels of their own. */
void veil_label_widths_ignore_height(void)
{
    GtkWidgetClass *class = g_type_class_ref(GTK_TYPE_LABEL);
    if (class->measure == measure)
        return;
    measure_label = class->measure;
    class->measure = measure;
}
