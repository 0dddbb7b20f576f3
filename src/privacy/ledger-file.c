#include "privacy/ledger-file.h"

#include "base/error.h"
#include "base/i18n.h"
#include "privacy/gaussian.h"
#include "privacy/ledger-account.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

/* A strength is never stored: it follows from epsilon and delta, so the two cannot disagree. */
static const VeilDatabaseFormat format = {
    .name = N_("privacy ledger"),
    .application_id = 0x47564c47, /* GVLG */
    .version = 2,
    .schema = "CREATE TABLE cohorts (key TEXT PRIMARY KEY NOT NULL, name TEXT NOT NULL,"
              "  budget REAL, delta REAL);"
              "CREATE TABLE releases (number INTEGER PRIMARY KEY AUTOINCREMENT,"
              "  cohort TEXT NOT NULL REFERENCES cohorts, date TEXT NOT NULL,"
              "  method TEXT NOT NULL, epsilon REAL NOT NULL, delta REAL NOT NULL,"
              "  fingerprint TEXT NOT NULL, model TEXT, sketch BLOB,"
              "  own_delta REAL NOT NULL DEFAULT 0, stand_in BLOB);",
    .last_resort = N_("Without a backup, move the file away to start a new ledger, whose totals "
                      "will leave out every earlier release."),
};

/* ---- Names ---- */

static char *fold(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE);
}

/* A mark counts only on a letter: “´” folds to a space with an accent on it. */
static char *keep_letters(const char *folded)
{
    GString *letters = g_string_new(NULL);
    gboolean is_kept = FALSE;
    for (const char *at = folded; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        is_kept = g_unichar_isalnum(character) || (is_kept && g_unichar_ismark(character));
        if (is_kept)
            g_string_append_unichar(letters, character);
    }
    return g_string_free(letters, FALSE);
}

/* A typing slip must not open a fresh budget. Version 1 allowed names without a letter, and those
 * accounts keep their punctuation as their key. */
char *veil_ledger_make_key(const char *name)
{
    g_autofree char *folded = fold(name);
    g_autofree char *letters = keep_letters(folded);
    GString *key = g_string_new(letters);
    for (const char *at = folded; *letters == '\0' && *at != '\0'; at = g_utf8_next_char(at))
        if (!g_unichar_isspace(g_utf8_get_char(at)))
            g_string_append_unichar(key, g_utf8_get_char(at));
    return g_string_free(key, FALSE);
}

gboolean veil_ledger_check_new_name(const char *name, GError **error)
{
    g_autofree char *folded = fold(name);
    g_autofree char *letters = keep_letters(folded);
    return *letters != '\0' || veil_fail(error, VEIL_ERROR_USAGE,
                                         _("Give the cohort a name with a letter or a digit."));
}

/* ---- Rows ---- */

VeilStatement *veil_ledger_prepare(VeilDatabase *ledger, const char *sql, const char *parameter,
                                   GError **error)
{
    VeilStatement *statement = veil_database_prepare(ledger, sql, error);
    if (statement != NULL && parameter != NULL)
        veil_statement_bind_text(statement, 1, parameter);
    return statement;
}

GStrv veil_ledger_read_texts(VeilDatabase *ledger, const char *sql, const char *parameter,
                             GError **error)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    if (ledger == NULL)
        return g_strv_builder_end(texts);
    g_autoptr(VeilStatement) query = veil_ledger_prepare(ledger, sql, parameter, error);
    gboolean has_row = FALSE;
    while (query != NULL && veil_statement_step(query, &has_row, error)) {
        if (!has_row)
            return g_strv_builder_end(texts);
        if (veil_statement_get_text(query, 0) == NULL) {
            veil_database_fail_damaged(ledger, error);
            break;
        }
        g_strv_builder_add(texts, veil_statement_get_text(query, 0));
    }
    return NULL;
}

gboolean veil_ledger_read_cohort(VeilDatabase *ledger, const char *key, VeilLedgerCohort *cohort,
                                 GError **error)
{
    *cohort = (VeilLedgerCohort){NULL, NAN, NAN};
    if (ledger == NULL)
        return TRUE;
    g_autoptr(VeilStatement) query = veil_ledger_prepare(
        ledger, "SELECT name, budget, delta, budget IS NULL FROM cohorts WHERE key = ?1", key,
        error);
    gboolean has_row = FALSE;
    if (query == NULL || !veil_statement_step(query, &has_row, error))
        return FALSE;
    if (!has_row)
        return TRUE;
    *cohort = (VeilLedgerCohort){g_strdup(veil_statement_get_text(query, 0)),
                                 veil_statement_get_number(query, 1),
                                 veil_statement_get_number(query, 2)};
    const gboolean is_budget_sound = veil_statement_get_integer(query, 3) ||
                                     cohort->budget == INFINITY ||
                                     veil_is_privacy_loss(cohort->budget, cohort->delta);
    return (cohort->name != NULL && is_budget_sound) || veil_database_fail_damaged(ledger, error);
}

gboolean veil_ledger_write_cohort(VeilDatabase *ledger, const char *key,
                                  const VeilLedgerCohort *cohort, GError **error)
{
    g_autoptr(VeilStatement) insert = veil_ledger_prepare(
        ledger, "REPLACE INTO cohorts (key, name, budget, delta) VALUES (?1, ?2, ?3, ?4)", key,
        error);
    if (insert == NULL)
        return FALSE;
    veil_statement_bind_text(insert, 2, cohort->name);
    veil_statement_bind_number(insert, 3, cohort->budget);
    veil_statement_bind_number(insert, 4, isfinite(cohort->budget) ? cohort->delta : NAN);
    return veil_statement_run(insert, error);
}

/* ---- Version 1, whose keys kept their punctuation ---- */

static double measure_budget(const VeilLedgerCohort *cohort)
{
    return isfinite(cohort->budget) ? veil_gaussian_strength(cohort->budget, cohort->delta)
                                    : INFINITY;
}

static gboolean move_releases(VeilDatabase *ledger, const char *from, const char *to,
                              GError **error)
{
    g_autoptr(VeilStatement) update = veil_ledger_prepare(
        ledger, "UPDATE releases SET cohort = ?2 WHERE cohort = ?1", from, error);
    if (update == NULL)
        return FALSE;
    veil_statement_bind_text(update, 2, to);
    return veil_statement_run(update, error);
}

/* Accounts that come to share a key keep the first name and the stricter budget. */
static gboolean rekey(VeilDatabase *ledger, const char *old_key, GError **error)
{
    VeilLedgerCohort old = {0};
    VeilLedgerCohort earlier = {0};
    gboolean is_done = veil_ledger_read_cohort(ledger, old_key, &old, error) &&
                       (old.name != NULL || veil_database_fail_damaged(ledger, error));
    g_autofree char *key = is_done ? veil_ledger_make_key(old.name) : NULL;
    if (is_done && (is_done = veil_ledger_read_cohort(ledger, key, &earlier, error))) {
        VeilLedgerCohort merged = measure_budget(&old) < measure_budget(&earlier) ? old : earlier;
        merged.name = earlier.name != NULL ? earlier.name : old.name;
        is_done = veil_ledger_write_cohort(ledger, key, &merged, error) &&
                  move_releases(ledger, old_key, key, error);
    }
    g_free(old.name);
    g_free(earlier.name);
    return is_done;
}

/* Old keys get a leading space, which no key has, so that they cannot clash with new ones. */
static gboolean upgrade(VeilDatabase *ledger, GError **error)
{
    if (!veil_database_exec(ledger,
                            "ALTER TABLE releases ADD COLUMN sketch BLOB;"
                            "ALTER TABLE releases ADD COLUMN own_delta REAL NOT NULL DEFAULT 0;"
                            "ALTER TABLE releases ADD COLUMN stand_in BLOB;"
                            "UPDATE cohorts SET key = ' ' || key;"
                            "UPDATE releases SET cohort = ' ' || cohort",
                            error))
        return FALSE;
    g_auto(GStrv) keys =
        veil_ledger_read_texts(ledger, "SELECT key FROM cohorts ORDER BY rowid", NULL, error);
    for (char **key = keys; key != NULL && *key != NULL; key++)
        if (!rekey(ledger, *key, error))
            return FALSE;
    return keys != NULL &&
           veil_database_exec(ledger, "DELETE FROM cohorts WHERE key GLOB ' *'", error);
}

/* Temporary tables hide the file's own, so a reader upgrades a copy in memory. */
static gboolean upgrade_copy(VeilDatabase *ledger, GError **error)
{
    return veil_database_exec(
               ledger,
               "CREATE TEMP TABLE cohorts (key TEXT PRIMARY KEY, name TEXT, budget, delta);"
               "INSERT INTO temp.cohorts SELECT * FROM main.cohorts ORDER BY rowid;"
               "CREATE TEMP TABLE releases AS SELECT * FROM main.releases",
               error) &&
           upgrade(ledger, error);
}

/* ---- Opening ---- */

char *veil_ledger_dup_path(void)
{
    return g_build_filename(g_get_user_data_dir(), "graphveil", "ledger.sqlite", NULL);
}

/* A release without a cohort would be left out of every total. This also finds a missing table. */
static gboolean check_whole(VeilDatabase *ledger, GError **error)
{
    g_auto(GStrv) strays = veil_ledger_read_texts(
        ledger, "SELECT cohort FROM releases EXCEPT SELECT key FROM cohorts", NULL, error);
    return strays != NULL && (strays[0] == NULL || veil_database_fail_damaged(ledger, error));
}

static VeilDatabase *begin(const char *path, gboolean is_writing, GError **error)
{
    g_autoptr(VeilDatabase) ledger = veil_database_open(
        path, &format, is_writing ? VEIL_DATABASE_CREATE : VEIL_DATABASE_WRITE, error);
    if (ledger == NULL || !veil_database_begin(ledger, is_writing, error) ||
        !check_whole(ledger, error))
        return NULL;
    const gboolean is_current =
        veil_database_get_version(ledger) == format.version ||
        (is_writing ? upgrade(ledger, error) &&
                          veil_database_exec(ledger, "PRAGMA user_version = 2", error)
                    : upgrade_copy(ledger, error));
    return is_current ? g_steal_pointer(&ledger) : NULL;
}

/* A ledger that is unreadable, or behind a broken link, is an error and not an empty ledger. */
gboolean veil_ledger_open_to_read(VeilDatabase **ledger, GError **error)
{
    g_autofree char *path = veil_ledger_dup_path();
    GStatBuf status;
    if (g_lstat(path, &status) != 0 && errno == ENOENT)
        return TRUE;
    *ledger = begin(path, FALSE, error);
    return *ledger != NULL;
}

VeilDatabase *veil_ledger_open_to_write(GError **error)
{
    g_autofree char *path = veil_ledger_dup_path();
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        const int number = errno;
        g_autofree char *shown = g_filename_display_name(folder);
        return veil_fail_null(error, VEIL_ERROR_OUTPUT,
                              _("Cannot make the ledger’s folder “%s”: %s."), shown,
                              g_strerror(number));
    }
    /* A copy from a backup may have come back readable by all. */
    GStatBuf status;
    if (g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & 077) != 0)
        g_chmod(path, status.st_mode & 0600);
    return begin(path, TRUE, error);
}
