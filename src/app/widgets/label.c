#include "app/widgets/label.h"

/* A cell can hold megabytes, and Pango would lay all of it out before shortening it. */
enum {
    MAX_BYTES = 2000
};

static GtkLabel *new_label(const char *text, const char *style)
{
    g_autofree char *start = g_utf8_make_valid(text, (gssize)strnlen(text, MAX_BYTES));
    g_auto(GStrv) classes = g_strsplit(style, " ", -1);
    return g_object_new(GTK_TYPE_LABEL, "label", start, "xalign", 0.0, "css-classes", classes,
                        NULL);
}

GtkWidget *veil_label_new_wrapped(const char *text, const char *style)
{
    GtkLabel *label = new_label(text, style);
    gtk_label_set_wrap(label, TRUE);
    gtk_label_set_wrap_mode(label, PANGO_WRAP_WORD_CHAR);
    return GTK_WIDGET(label);
}

GtkWidget *veil_label_new_line(const char *text, const char *style, int max_characters)
{
    GtkLabel *label = new_label(text, style);
    gtk_label_set_single_line_mode(label, TRUE);
    gtk_label_set_ellipsize(label, PANGO_ELLIPSIZE_END);
    gtk_label_set_max_width_chars(label, max_characters);
    return GTK_WIDGET(label);
}
