/* Inside the ledger: its file, the keys of its cohorts, and its older versions. */
#pragma once

#include "base/database.h"

/* Equal for names that differ only in case, spacing or punctuation. The caller frees it. */
char *veil_ledger_make_key(const char *name);

/* Refuses a name without a letter or a digit. */
gboolean veil_ledger_check_new_name(const char *name, GError **error);

/* Both begin a transaction, in which the tables are those of the present version. The first leaves
 * the file as it is, and `ledger` NULL if there is none yet. The second holds the write lock. */
gboolean veil_ledger_open_to_read(VeilDatabase **ledger, GError **error);
VeilDatabase *veil_ledger_open_to_write(GError **error);

/* Binds `parameter`, unless it is NULL, to ?1. */
VeilStatement *veil_ledger_prepare(VeilDatabase *ledger, const char *sql, const char *parameter,
                                   GError **error);

/* A row of the table of cohorts. */
typedef struct {
    char *name;    /* NULL if there is no such row */
    double budget; /* NaN if none was set, and infinite if it was lifted */
    double delta;
} VeilLedgerCohort;

/* The caller frees the name, also after a failure. `ledger` may be NULL. */
gboolean veil_ledger_read_cohort(VeilDatabase *ledger, const char *key, VeilLedgerCohort *cohort,
                                 GError **error);
gboolean veil_ledger_write_cohort(VeilDatabase *ledger, const char *key,
                                  const VeilLedgerCohort *cohort, GError **error);

/* The first column of every row of a query. `ledger` may be NULL. */
GStrv veil_ledger_read_texts(VeilDatabase *ledger, const char *sql, const char *parameter,
                             GError **error);

/* Under XDG_DATA_HOME. Reading never creates or changes it. The caller frees the path. */
char *veil_ledger_dup_path(void);
