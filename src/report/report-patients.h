/* The patients whom a report describes: a release's rows, or without those the cohort's. */
#pragma once

#include "cohort/cohort.h"
#include "report/report-source.h"

/* A plain value, which borrows all but `columns`. */
typedef struct {
    guint32 count;
    const char *outcome; /* NULL for a cohort without a table */
    guint32 class_count;
    GStrv class_names;
    const gint32 *labels;
    guint32 column_count; /* besides the outcome */
    gboolean are_rows;    /* some patients have several */

    const VeilReportSource *source; /* NULL unless they are a release's */
    const VeilTable *table;         /* otherwise these two are set, if the cohort has a table */
    GArray *columns;                /* guint32 */
} VeilReportPatients;

VeilReportPatients veil_report_patients_of_source(const VeilReportSource *source);
VeilReportPatients veil_report_patients_of_cohort(const VeilCohort *cohort);
void veil_report_patients_clear(VeilReportPatients *patients);

/* By its declared type, or else by most of its cells. A release, whose count is noisy, may differ.
 */
gboolean veil_rows_hold_numbers(const VeilRows *rows, guint32 column);

/* One column. A number that takes only a few values is a category here. */
typedef struct {
    const char *name;
    const char *unit;  /* or NULL */
    double *numbers;   /* one a patient, NaN where missing; NULL for a category */
    gint32 *levels;    /* of a category: one a patient, or VEIL_NO_LEVEL */
    GPtrArray *values; /* of a category: each level's text */
} VeilCharacteristic;

const char *veil_report_patients_name_column(const VeilReportPatients *patients, guint32 column);
VeilCharacteristic veil_report_patients_read(const VeilReportPatients *patients, guint32 column);
void veil_characteristic_clear(VeilCharacteristic *variable);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilCharacteristic, veil_characteristic_clear)

/* Whether it tells no patient from another, except by being missing. */
static inline gboolean veil_characteristic_is_constant(const VeilCharacteristic *variable)
{
    return variable->numbers == NULL && variable->values->len < 2;
}
