/* What a release was made from, so that a report's counts are the release's own. */
#pragma once

#include "release/intake.h"
#include "release/released.h"
#include "stand-in/released-stand-in.h"

typedef enum {
    VEIL_SOURCE_OTHER, /* the table at hand is not the one that was released */
    VEIL_SOURCE_COPY,  /* it is, but its file could not be read again as the release read it */
    VEIL_SOURCE_SAME,
} VeilSourceMatch;

typedef struct {
    /* These come from the release alone. */
    VeilRanges *dictionary; /* as declared, without the outcome */
    gboolean *is_category;  /* for each of its columns: how the release read it */
    const char *outcome;    /* this and the classes are borrowed from the release */
    GStrv classes;
    guint outcome_place;
    gboolean is_identified;

    VeilSourceMatch match;
    VeilIntake *intake; /* NULL for VEIL_SOURCE_OTHER */
} VeilReportSource;

/* Both leave the rows to be found. Only a damaged card fails. */
VeilReportSource *veil_report_source_of_model(const VeilReleased *model);
VeilReportSource *veil_report_source_of_stand_in(const VeilStandInCard *card, GError **error);
void veil_report_source_free(VeilReportSource *source);

/* Reads the table behind `cohort` by the release's dictionary. `fingerprint` is that of the table,
 * and the caller has seen that it is the release's too. Fails only if it is stopped. */
gboolean veil_report_source_read(VeilReportSource *source, const VeilCohort *cohort,
                                 const char *fingerprint, VeilJob *job, GError **error);

gboolean veil_report_sources_declare_alike(const VeilReportSource *a, const VeilReportSource *b);
