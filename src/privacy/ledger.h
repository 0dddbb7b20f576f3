/* The ledger: every release that this user has begun, by cohort. The window and the command line
 * share it, and may write at the same time. docs/formats.md gives its format.
 *
 * Names that differ only in case, spacing or punctuation are one cohort. Any call may wait for
 * another process, so the window makes them in jobs. */
#pragma once

#include "privacy/ledger-account.h"
#include "privacy/row-sketch.h"

/* Every VeilLedgerAccount, by name. */
GPtrArray *veil_ledger_list(GError **error);

/* An empty account if there is none of that name. */
VeilLedgerAccount *veil_ledger_find(const char *name, GError **error);

/* The accounts that were charged for these patients, the latest first: those with a matching sketch
 * or an equal fingerprint. Either may be NULL. No shared file may depend on the answer. */
GStrv veil_ledger_find_names(const VeilRowSketch *sketch, const char *fingerprint, GError **error);

/* An infinite epsilon lifts the budget, and NaN brings back the default. */
gboolean veil_ledger_set_budget(const char *name, double epsilon, double delta, GError **error);

typedef struct {
    const char *name;
    const char *fingerprint; /* of the table after any filter; may be NULL */
    const char *method;
    double epsilon;
    double delta;
    const VeilRowSketch *sketch; /* of the source file before any filter; may be NULL */
    gboolean are_other_patients; /* the user states that no other cohort has them */
    /* Of the source file; may be NULL. It is not kept: it finds the releases that have no sketch,
     * when a part of their table is released. */
    const char *file_fingerprint;
    double own_delta; /* as in VeilCost */
} VeilLedgerCharge;

/* Refuses what veil_ledger_charge() would refuse now, and changes nothing. */
gboolean veil_ledger_check(const VeilLedgerCharge *charge, GError **error);
/* The same for two releases of these patients, of which the second costs `other`. */
gboolean veil_ledger_check_both(const VeilLedgerCharge *charge, VeilCost other, GError **error);

/* Checks and records the release in one step, which is on the disk when this returns. The new entry
 * is the account's last.
 *
 * Passing the budget is a VEIL_ERROR_LIMIT. Patients who were released under another name are a
 * VEIL_ERROR_SETTING, unless this cohort has already released this very sketch and fingerprint. */
VeilLedgerAccount *veil_ledger_charge(const VeilLedgerCharge *charge, GError **error);

/* Keeps the result with its entry, since it cannot be made again for free: the text of a model
 * file, or that of a stand-in's card with its `table`. */
gboolean veil_ledger_keep_copy(gint64 number, const char *text, GBytes *table, GError **error);

/* Fails if there is no such entry, or it was never finished. `table` may be NULL, and is set to
 * NULL for a model. */
char *veil_ledger_dup_copy(gint64 number, GBytes **table, GError **error);
