/* Every analysis whose result a project holds, in the order of the report. */
#pragma once

#include "base/archive.h"
#include "study/analysis.h"

struct VeilShelf; /* see project-parts.h */

typedef struct {
    const VeilAnalysis *analysis;
    const char *page; /* the name of the window's page that shows it */
    /* Reads or writes all of a result but its cohort, which is in place. */
    void (*describe)(VeilArchive *archive, struct VeilShelf *shelf, gpointer result);
} VeilAnalysisRow;

enum {
    VEIL_MAX_ANALYSES = 16
};

/* Ended by a row without an analysis. */
extern const VeilAnalysisRow veil_analyses[];
