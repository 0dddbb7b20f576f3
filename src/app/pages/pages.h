/* The pages of the view switcher. */
#pragma once

#include "app/frame/workspace.h"

#include <gtk/gtk.h>

typedef struct {
    const char *name;
    const char *title; /* marked with N_() */
    const char *icon;
    GtkWidget *(*create)(VeilWorkspace *workspace); /* once a window, before there is a cohort */
    gboolean needs_cohort;                          /* hidden until a cohort is open */
} VeilPage;

/* In the switcher's order, ended by a row without a name. */
extern const VeilPage veil_pages[];
