/* A made-up table for the benchmarks of releases, with the columns "patient" and "outcome". */
#pragma once

#include <glib.h>

typedef struct {
    guint patients;
    guint columns; /* of which every fourth is a category if there are no ranges */
    gboolean has_ranges;
} VeilWideTable;

/* Both write a scratch file and return its path. */
char *veil_bench_write_wide_patients(const VeilWideTable *table);
char *veil_bench_write_wide_ranges(const VeilWideTable *table);
