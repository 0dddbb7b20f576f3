/* Which pages of a report hold what. */
#pragma once

#include <glib.h>

/* A plain value. Pages count from 1. */
typedef struct {
    guint pages;
    guint first_exact; /* the run of pages that hold exact figures; both 0 if there are none */
    guint last_exact;
    guint first_card; /* the card runs from here to the end */
    guint releases;   /* how many the ledger has for the cohort */
    gboolean
        is_other_table; /* than the one that was released, so the counts are not the release's */
} VeilReportContents;
