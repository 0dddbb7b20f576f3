#pragma once

#include "cohort/cohort.h"

#include <gtk/gtk.h>

/* A side panel with the cohort's homophily, name, size and warnings, and a sample's credit. */
GtkWidget *veil_cohort_summary_new(const VeilCohort *cohort);

/* An empty card, and a line of it: a name with its value at the right. */
GtkBox *veil_facts_new(void);
void veil_facts_add(GtkBox *card, const char *title, const char *value);
void veil_facts_add_widget(GtkBox *card, const char *title, GtkWidget *value);
