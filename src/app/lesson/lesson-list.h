/* The built-in lessons, as buttons that are named by their sources. */
#pragma once

#include <gtk/gtk.h>

void veil_lesson_list_fill(GtkGrid *grid);
