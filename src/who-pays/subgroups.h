/* A cohort's patients in a few groups, by any column of its table, used as a feature or not. */
#pragma once

#include "cohort/cohort.h"

enum {
    VEIL_MAX_SUBGROUPS = 8,   /* as many as a figure can tell apart */
    VEIL_LEAST_SUBGROUP = 20, /* patients with an outcome; rarer categories are pooled */
};

/* A plain value. */
typedef struct {
    guint count;
    char *names[VEIL_MAX_SUBGROUPS];
    guint8 *of_patients;
} VeilSubgroups;

/* Numbers and categories can, except the outcome and the identifier. */
gboolean veil_cohort_can_group_by(const VeilCohort *cohort, guint column);

/* `wanted` is a name, or a number from 1. Fails for a column that cannot make groups. */
gboolean veil_cohort_find_subgroup_column(const VeilCohort *cohort, const char *wanted,
                                          guint *column, GError **error);

/* Categories, with the rare ones pooled, or up to four bands of numbers of about equal size.
 * Patients without a value make a last group. */
VeilSubgroups veil_subgroups_new(const VeilCohort *cohort, guint column);
void veil_subgroups_clear(VeilSubgroups *subgroups);
