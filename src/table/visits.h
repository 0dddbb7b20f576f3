/* Tables in which a patient has several rows. */
#pragma once

#include "table/condition.h"

typedef struct {
    guint32 count;
    guint32 *of_rows; /* each row's patient, numbered by first appearance */
} VeilPatients;

/* Rows whose identifier in `column` is typed alike are one patient. A row without one is a patient
 * of its own. */
gboolean veil_table_find_patients(const VeilTable *table, guint32 column, VeilPatients *patients,
                                  VeilJob *job, GError **error);

void veil_patients_clear(VeilPatients *patients);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilPatients, veil_patients_clear)

/* How many patients have rows that differ in `column`, a number or a category, where it is not
 * missing. It is 0 once the job is stopped. */
guint32 veil_table_count_varying(const VeilTable *table, guint32 identifier, guint32 column,
                                 VeilJob *job);

typedef enum {
    VEIL_VISIT_FIRST,
    VEIL_VISIT_LAST,
    VEIL_VISIT_ANY, /* of an outcome alone: a row that meets a condition */
} VeilVisit;

/* "first" or "last", untranslated; NULL past them. */
const char *veil_visit_name(guint visit);

/* The rows that remain, and for one column the rows that its cells come from. */
typedef struct {
    guint32 count;
    guint32 *rows;
    guint outcome;         /* VEIL_UNSET if every cell comes from its own row */
    guint32 *outcome_rows; /* one for each of `rows` */
} VeilRowFilter;

/* What the cells say about the rows. Each array has an item for each row. */
typedef struct {
    guint32 row_count;
    VeilPatients patients; /* all zeros if every row stands alone */
    double *order;         /* NULL for the file's; NaN where a row has no place */

    /* The column that is taken from another row, if `has_outcome` is not NULL. */
    guint32 outcome;
    VeilVisit outcome_source;
    gboolean *has_outcome;
    gboolean *meets; /* for VEIL_VISIT_ANY */
} VeilVisits;

void veil_visits_clear(VeilVisits *visits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilVisits, veil_visits_clear)

/* The rows that `pass`, or one of them for each patient. No patient's rows affect another's. */
VeilRowFilter veil_visits_select(const VeilVisits *visits, const gboolean *passes, VeilVisit visit);

/* Refuses a choice among a patient's rows if no column names the patients. */
gboolean veil_table_check_visit_settings(const VeilTableSettings *settings, GError **error);

/* Reads the setting `outcome_from`. Unless `visit` is VEIL_VISIT_ANY, only the column is set. */
gboolean veil_table_parse_outcome_source(const VeilTable *table, VeilVisit *visit,
                                         VeilCondition *condition, GError **error);

/* Keeps the rows that `pass`, or one of them for each patient if the table's settings say so. */
gboolean veil_table_select_rows(const VeilTable *table, const gboolean *passes,
                                VeilRowFilter *selection, GPtrArray *notes, VeilJob *job,
                                GError **error);

void veil_row_filter_clear(VeilRowFilter *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilRowFilter, veil_row_filter_clear)
