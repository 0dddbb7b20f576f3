/* Ties a widget's class to its template in ui/. */
#pragma once

#include <gtk/gtk.h>

#define VEIL_RESOURCES "/org/graphveil/Graphveil"

/* `name` is a literal such as "job-bar". */
#define veil_class_set_template(class, name)                                                       \
    gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(class),                           \
                                                VEIL_RESOURCES "/" name ".ui")

/* Fills the instance's field `child` with the template's object of that id. */
#define veil_class_bind(class, Type, child)                                                        \
    gtk_widget_class_bind_template_child(GTK_WIDGET_CLASS(class), Type, child)

#define veil_class_bind_callback(class, callback)                                                  \
    gtk_widget_class_bind_template_callback(GTK_WIDGET_CLASS(class), callback)
