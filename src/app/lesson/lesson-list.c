#include "app/lesson/lesson-list.h"

#include "app/widgets/label.h"
#include "lesson/lesson.h"

enum {
    COLUMNS = 3
};

static GtkWidget *new_button(const VeilLesson *lesson, guint index)
{
    const char *source = veil_lesson_source_at(index);
    g_autofree char *number = g_strdup_printf("%u", index + 1);
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10));
    gtk_box_append(content,
                   g_object_new(GTK_TYPE_LABEL, "label", number, "valign", GTK_ALIGN_CENTER,
                                "css-classes", (const char *[]){"number", NULL}, NULL));
    GtkWidget *title = veil_label_new_wrapped(lesson->title, "");
    gtk_widget_set_hexpand(title, TRUE);
    gtk_box_append(content, title);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", content, "name", source,
                                     "tooltip-text", lesson->summary, NULL);
    gtk_widget_add_css_class(button, "card");
    gtk_widget_add_css_class(button, "lesson");
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", source);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.open-source");
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   lesson->title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   lesson->summary, -1);
    return button;
}

void veil_lesson_list_fill(GtkGrid *grid)
{
    for (guint i = 0; veil_lesson_source_at(i) != NULL; i++) {
        g_autoptr(VeilLesson) lesson = veil_lesson_open(veil_lesson_source_at(i), NULL);
        if (lesson != NULL)
            gtk_grid_attach(grid, new_button(lesson, i), (int)(i % COLUMNS), (int)(i / COLUMNS), 1,
                            1);
    }
}
