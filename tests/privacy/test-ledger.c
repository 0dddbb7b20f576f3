#include "base/database.h"
#include "base/error.h"
#include "privacy/ledger-file.h"
#include "privacy/ledger.h"
#include "support/support.h"

#include <glib/gstdio.h>
#include <math.h>
#include <sys/wait.h>

enum {
    LAST_BYTE_OF_VERSION = 63
};

static void remove_ledger(void)
{
    g_autofree char *path = veil_ledger_dup_path();
    g_remove(path);
}

static void put_ledger(const char *bytes, gsize length)
{
    g_autofree char *path = veil_ledger_dup_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, bytes, (gssize)length, NULL));
}

static char *read_fixture(const char *name, gsize *length)
{
    char *bytes = NULL;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL),
                                      &bytes, length, NULL));
    return bytes;
}

/* Installs a fixture, and then changes it by `sql`. */
static void put_fixture(const char *name, const char *sql)
{
    static const VeilDatabaseFormat format = {"ledger", 0x47564c47, 2, NULL, NULL};
    gsize length = 0;
    g_autofree char *bytes = read_fixture(name, &length);
    put_ledger(bytes, length);
    g_autofree char *path = veil_ledger_dup_path();
    g_autoptr(VeilDatabase) ledger = veil_database_open(path, &format, VEIL_DATABASE_WRITE, NULL);
    g_assert_true(veil_database_exec(ledger, sql, NULL));
}

static GBytes *read_ledger(void)
{
    g_autofree char *path = veil_ledger_dup_path();
    char *bytes = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    return g_bytes_new_take(bytes, length);
}

static void assert_unchanged(GBytes *before)
{
    g_autoptr(GBytes) after = read_ledger();
    g_assert_true(g_bytes_equal(before, after));
}

static void assert_private(void)
{
    g_autofree char *path = veil_ledger_dup_path();
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
}

/* The total afterwards, or NaN if it was refused. */
static double charge(const char *name, double epsilon, double delta)
{
    g_autoptr(GError) error = NULL;
    const VeilLedgerCharge asked = {name, .method = "mlp", epsilon, delta};
    g_autoptr(VeilLedgerAccount) account = veil_ledger_charge(&asked, &error);
    if (account != NULL)
        return account->epsilon_total;
    g_assert_error(error, VEIL_ERROR, VEIL_ERROR_LIMIT);
    return NAN;
}

/* `refusal` is part of the message, or NULL if the charge must pass. The check must agree. */
static void assert_charge(VeilLedgerCharge asked, const char *refusal)
{
    asked.method = "mlp";
    asked.epsilon = asked.epsilon > 0 ? asked.epsilon : 0.1;
    asked.delta = 1e-5;
    g_autoptr(GError) foreseen = NULL;
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(veil_ledger_check(&asked, &foreseen), ==, refusal == NULL);
    g_autoptr(VeilLedgerAccount) account = veil_ledger_charge(&asked, &error);
    g_assert_cmpint(account != NULL, ==, refusal == NULL);
    if (refusal == NULL)
        return;
    g_assert_cmpstr(foreseen->message, ==, error->message);
    veil_assert_contains(error->message, refusal);
}

/* Of the patients numbered from `first`. ledger-2.sqlite holds the sketch of 0 to 199. */
static VeilRowSketch *sketch_patients(guint64 first, gsize count)
{
    g_autofree guint64 *hashes = g_new(guint64, count);
    for (gsize i = 0; i < count; i++) {
        hashes[i] = first + i;
        for (int round = 0; round < 3; round++)
            hashes[i] =
                (hashes[i] ^ (hashes[i] >> 32)) * G_GUINT64_CONSTANT(0xd6e8feb86659fd93) + 1;
    }
    return veil_row_sketch_new(hashes, count);
}

/* By brute force: the mass by which one normal density exceeds e^epsilon times another. */
static double integrate_delta(double epsilon, double shift)
{
    const double step = 1e-4;
    double mass = 0;
    for (int i = 0; i < 400000; i++) {
        const double x = -10 + i * step;
        mass += fmax(exp(-pow(x - shift, 2) / 2) - exp(epsilon - x * x / 2), 0);
    }
    return mass * step / sqrt(2 * G_PI);
}

static void test_composes_tightly(void)
{
    remove_ledger();
    g_assert_true(veil_ledger_set_budget("trial", INFINITY, 1e-5, NULL));
    const double strength_of_one = 1.121242; /* at epsilon 5 and delta 1e-5 */
    for (int count = 1; count <= 20; count++) {
        const double total = charge("trial", 5, 1e-5);
        g_assert_cmpfloat_with_epsilon(integrate_delta(total, strength_of_one * sqrt(count)), 1e-5,
                                       1e-8);
        if (count == 2)
            g_assert_true(total >= 7.30 && total <= 7.55);
    }
}

static void test_budget(void)
{
    remove_ledger();
    g_assert_true(veil_ledger_set_budget("whole", 5, 1e-5, NULL));
    g_assert_true(isnan(charge("whole", 5.0001, 1e-5)));
    g_assert_cmpfloat(charge("whole", 5, 1e-5), <=, 5);
    g_assert_true(isnan(charge("whole", 0.001, 1e-5)));

    g_assert_true(veil_ledger_set_budget("parts", 8, 1e-5, NULL));
    g_assert_cmpfloat(charge("parts", 5, 1e-5), <=, 5);
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("parts", NULL);
    const double room = veil_ledger_account_room(account, 1e-5, 0);
    g_assert_true(isnan(charge("parts", room * 1.0001, 1e-5)));
    g_assert_cmpfloat_with_epsilon(charge("parts", room, 1e-5), 8, 1e-6);

    g_assert_true(veil_ledger_set_budget("parts", INFINITY, 1e-5, NULL));
    g_assert_cmpfloat(charge("parts", 5, 1e-5), >, 8);
}

static double integrate_strength(double epsilon, double delta)
{
    double low = 0;
    double high = 4;
    for (int i = 0; i < 22; i++)
        *(integrate_delta(epsilon, (low + high) / 2) > delta ? &high : &low) = (low + high) / 2;
    return low;
}

static VeilLedgerAccount *charge_cost(const char *name, VeilCost cost, GError **error)
{
    return veil_ledger_charge(&(VeilLedgerCharge){name, .method = VEIL_STAND_IN_METHOD,
                                                  cost.epsilon, cost.delta,
                                                  .own_delta = cost.own_delta},
                              error);
}

static void test_own_delta(void)
{
    remove_ledger();
    const VeilCost cost = {2, 1e-5, 2e-6};
    const double strength = integrate_strength(2, 8e-6);
    for (int count = 1; count <= 2; count++) {
        g_autoptr(VeilLedgerAccount) account = charge_cost("own", cost, NULL);
        g_assert_cmpfloat_with_epsilon(
            integrate_delta(account->epsilon_total, strength * sqrt(count)) + count * 2e-6, 1e-5,
            1e-8);
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(charge_cost("own", cost, &error));
    veil_assert_contains(error->message, "more than half");

    /* A smaller delta than the own ones have taken cannot be that of the total. */
    g_autoptr(VeilLedgerAccount) stricter = charge_cost("own", (VeilCost){0.001, 1e-9, 0}, NULL);
    g_assert_cmpfloat(stricter->delta, ==, 8e-6);
    g_assert_cmpfloat_with_epsilon(integrate_delta(stricter->epsilon_total, strength * sqrt(2)),
                                   4e-6, 1e-8);

    const double room = veil_ledger_account_room(stricter, 1e-5, 1e-6);
    g_assert_null(charge_cost("own", (VeilCost){room * 1.0001, 1e-5, 1e-6}, NULL));
    g_autoptr(VeilLedgerAccount) full = charge_cost("own", (VeilCost){room, 1e-5, 1e-6}, NULL);
    g_assert_cmpfloat_with_epsilon(
        veil_spending_epsilon(veil_ledger_account_get_spending(full), 1e-5), 10, 1e-6);

    g_assert_true(veil_ledger_set_budget("own", 1000, 1e-6, NULL));
    g_assert_true(isnan(charge("own", 0.001, 1e-6)));
    put_fixture("ledger-2.sqlite", "UPDATE releases SET own_delta = -1e-7");
    g_assert_null(veil_ledger_list(NULL));
}

static void test_split(void)
{
    static const struct {
        VeilCost whole;
        double share;
    } cases[] = {{{5, 1e-5, 1e-7}, 0.5}, {{10, 1e-5, 0}, 0.9}, {{0.1, 1e-8, 1e-10}, 0.05}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const VeilCost whole = cases[i].whole;
        VeilCost parts[2];
        remove_ledger();
        g_assert_true(veil_ledger_set_budget("both", whole.epsilon, whole.delta, NULL));
        g_assert_true(veil_cost_split(whole, cases[i].share, parts, NULL));
        const VeilLedgerCharge second = {"both", .epsilon = parts[1].epsilon, whole.delta,
                                         .own_delta = whole.own_delta};
        g_assert_true(veil_ledger_check_both(&second, parts[0], NULL));
        g_assert_false(veil_ledger_check_both(
            &second, (VeilCost){1.001 * parts[0].epsilon, whole.delta, 0}, NULL));

        g_autoptr(VeilLedgerAccount) half = charge_cost("both", parts[0], NULL);
        g_autoptr(VeilLedgerAccount) all = charge_cost("both", parts[1], NULL);
        g_assert_cmpfloat(all->epsilon_total, <=, whole.epsilon);
        g_assert_cmpfloat(all->epsilon_total, >, whole.epsilon * (1 - 1e-6));
        g_assert_cmpfloat_with_epsilon(pow(half->strength / all->strength, 2), 1 - cases[i].share,
                                       1e-6);
    }
    VeilCost parts[2];
    g_assert_false(veil_cost_split((VeilCost){0.001, 0.1, 0}, 0.5, parts, NULL));
}

static void test_default_budget(void)
{
    remove_ledger();
    assert_charge((VeilLedgerCharge){"new", .epsilon = 10.001}, "default budget");
    assert_charge((VeilLedgerCharge){"new", .epsilon = 10}, NULL);
    assert_charge((VeilLedgerCharge){"new", .epsilon = 0.001}, "used up");

    g_assert_true(veil_ledger_set_budget("new", INFINITY, 1e-5, NULL));
    const double total = charge("new", 10, 1e-5);
    g_assert_cmpfloat(total, >, 15);
    g_assert_true(veil_ledger_set_budget("new", NAN, NAN, NULL));
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("new", NULL);
    g_assert_cmpfloat(account->budget, ==, total);
    g_assert_true(isnan(charge("new", 0.001, 1e-300)));
}

static void test_other_deltas(void)
{
    remove_ledger();
    g_assert_true(veil_ledger_set_budget("kept", 5, 1e-5, NULL));
    g_assert_true(isnan(charge("kept", 4, 0.1)));
    g_assert_true(isnan(charge("open", 6, 0.1)));
    g_assert_cmpfloat(charge("loose", 1, 0.1), >, 3.9);

    /* The total is not less than the release's own epsilon, and the budget keeps its delta. */
    g_assert_cmpfloat_with_epsilon(charge("kept", 6, 1e-9), 6, 1e-9);
    g_assert_cmpfloat_with_epsilon(charge("open", 11, 1e-9), 11, 1e-9);
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("open", NULL);
    g_assert_cmpfloat(account->delta, ==, 1e-9);
    g_assert_cmpfloat(account->budget, ==, 10);
    g_assert_cmpfloat(account->budget_delta, ==, 1e-5);
}

static void test_names(void)
{
    remove_ledger();
    g_autoptr(GPtrArray) none = veil_ledger_list(NULL);
    g_autofree char *path = veil_ledger_dup_path();
    g_assert_cmpuint(none->len, ==, 0);
    g_assert_true(veil_ledger_check(&(VeilLedgerCharge){"a", .epsilon = 1, 1e-5}, NULL));
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));

    static const char *const same[] = {"Étude A",   " e\xcc\x81tude  a", "ÉTUDE–A.",
                                       "«étude_a»", "Étude´a",           "Étude\u200bＡ"};
    static const char *const others[] = {"Étude B", "x'); DROP TABLE releases; -- %s", "心臓", "कि",
                                         "की"};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        charge(same[i], 1, 1e-5);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_cmpfloat(charge(others[i], 1, 1e-5), <=, 1);
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("étudea", NULL);
    g_assert_cmpstr(account->name, ==, same[0]);
    g_assert_cmpuint(account->entries->len, ==, G_N_ELEMENTS(same));

    assert_charge((VeilLedgerCharge){.name = " "}, "a letter or a digit");
    assert_charge((VeilLedgerCharge){.name = "–?!"}, "a letter or a digit");
    g_assert_false(veil_ledger_set_budget("…", 1, 1e-5, NULL));
    assert_private();
}

static void test_same_patients(void)
{
    remove_ledger();
    g_autoptr(VeilRowSketch) file = sketch_patients(0, 500);
    g_autoptr(VeilRowSketch) cut = sketch_patients(100, 30);
    g_autoptr(VeilRowSketch) strangers = sketch_patients(1000, 500);
    g_autoptr(VeilRowSketch) pooled = sketch_patients(0, 5000);
    assert_charge((VeilLedgerCharge){"North", "north", .sketch = file}, NULL);
    assert_charge((VeilLedgerCharge){"north.", .sketch = cut}, NULL);
    assert_charge((VeilLedgerCharge){"Cut", .sketch = cut}, "as “North”");
    assert_charge((VeilLedgerCharge){"Copy", .fingerprint = "north"}, "--other-patients");
    assert_charge((VeilLedgerCharge){"Abroad", .sketch = strangers}, NULL);
    assert_charge((VeilLedgerCharge){"North", .sketch = pooled}, "as “Abroad”");
    assert_charge((VeilLedgerCharge){"All", .sketch = pooled}, "as “North”");

    /* Two sites in one file: each may then repeat its own rows, but not take the other's. */
    assert_charge((VeilLedgerCharge){"South", "south", .sketch = file}, "as “North”");
    assert_charge((VeilLedgerCharge){"South", "south", .sketch = file, TRUE}, NULL);
    assert_charge((VeilLedgerCharge){"North", "north", .sketch = file}, NULL);
    assert_charge((VeilLedgerCharge){"South", "south", .sketch = file}, NULL);
    assert_charge((VeilLedgerCharge){"North", "both", .sketch = file}, "as “South”");
    assert_charge((VeilLedgerCharge){"South", .epsilon = 11, .sketch = file, TRUE}, "budget");

    g_auto(GStrv) names = veil_ledger_find_names(cut, NULL, NULL);
    g_assert_cmpstrv(names, ((const char *[]){"South", "North", NULL}));
}

/* Each process tries to release the same patients under a name of its own, and one may. */
static void race_for_patients(void)
{
    g_autoptr(VeilRowSketch) file = sketch_patients(0, 100);
    const char *const names[] = {"a", "b", "c", "d"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (fork() != 0)
            continue;
        GError *error = NULL;
        const VeilLedgerCharge asked = {names[i], NULL, "mlp", 1, 1e-5, file, FALSE, NULL, 0};
        if (veil_ledger_list(NULL) == NULL)
            _exit(2);
        _exit(veil_ledger_charge(&asked, &error) != NULL ? 0
              : error->code == VEIL_ERROR_SETTING        ? 1
                                                         : 2);
    }
    guint passed = 0;
    for (int status = 0; wait(&status) > 0; passed += WEXITSTATUS(status) == 0)
        g_assert_true(WIFEXITED(status) && WEXITSTATUS(status) < 2);
    g_auto(GStrv) found = veil_ledger_find_names(file, NULL, NULL);
    g_assert_cmpuint(passed, ==, 1);
    g_assert_cmpuint(g_strv_length(found), ==, 1);
}

static void test_processes_at_once(void)
{
    for (int round = 0; round < 5; round++) {
        remove_ledger();
        race_for_patients();
        put_fixture("ledger-1.sqlite", "");
        race_for_patients();
    }
    g_autofree char *path = veil_ledger_dup_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    g_assert_cmpstr(g_dir_read_name(files), ==, "ledger.sqlite");
    g_assert_null(g_dir_read_name(files));
}

static gpointer charge_often(G_GNUC_UNUSED gpointer data)
{
    guint passed = 0;
    for (int i = 0; i < 5; i++)
        passed += !isnan(charge("busy", 5, 1e-5));
    return GUINT_TO_POINTER(passed);
}

static void test_writers_at_once(void)
{
    remove_ledger();
    g_assert_true(veil_ledger_set_budget("busy", 13.5, 1e-5, NULL)); /* five make 13.3 */
    GThread *threads[4];
    guint passed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("charge", charge_often, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        passed += GPOINTER_TO_UINT(g_thread_join(threads[i]));
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("busy", NULL);
    g_assert_cmpuint(passed, ==, 5);
    g_assert_cmpuint(account->entries->len, ==, 5);
}

static void assert_made_up(void)
{
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("made-up", NULL);
    g_assert_cmpstr(account->name, ==, "Made up");
    g_assert_cmpuint(account->entries->len, ==, 2);
    g_assert_cmpstr(g_array_index(account->entries, VeilLedgerEntry, 1).date, ==,
                    "2026-12-25T10:40:18Z");
    g_assert_cmpfloat(account->budget, ==, 8);
    g_assert_cmpfloat_with_epsilon(account->epsilon_total, 7.5372, 1e-4);
    g_autofree char *model = veil_ledger_dup_copy(2, NULL, NULL);
    veil_assert_contains(model, "\"mlp\"");
    g_assert_true(isnan(charge("Made up", 5, 1e-5)));
    g_autoptr(VeilRowSketch) sketch = sketch_patients(9000, 50);
    assert_charge((VeilLedgerCharge){"Again", "12b31b15c4a5d40c", .sketch = sketch}, "“Made up”");
    assert_charge((VeilLedgerCharge){"Part", "a", .file_fingerprint = "12b31b15c4a5d40c"},
                  "“Made up”");
}

static void test_version_1(void)
{
    put_fixture("ledger-1.sqlite", "");
    g_autoptr(GBytes) before = read_ledger();
    g_autofree char *model = veil_ledger_dup_copy(1, NULL, NULL);
    assert_made_up();
    assert_unchanged(before);

    g_autofree char *path = veil_ledger_dup_path();
    g_assert_cmpint(g_chmod(path, 0644), ==, 0);
    g_assert_cmpfloat(charge("Later", 1, 1e-5), <=, 1);
    g_autoptr(GBytes) after = read_ledger();
    g_assert_cmpint(((const char *)g_bytes_get_data(after, NULL))[LAST_BYTE_OF_VERSION], ==, 2);
    assert_made_up();
    assert_private();
    g_autofree char *kept = veil_ledger_dup_copy(1, NULL, NULL);
    g_assert_cmpstr(kept, ==, model);
}

static void test_version_1_merges(void)
{
    /* Epsilon 9 at 1e-12 is the strictest of the budgets. */
    put_fixture("ledger-1.sqlite",
                "UPDATE cohorts SET key = 'made-up', name = 'Made-up';"
                "UPDATE releases SET cohort = 'made-up';"
                "INSERT INTO cohorts VALUES ('madeup', 'Made up', 9, 1e-12),"
                " ('made.up', 'made.up', NULL, NULL), ('madeup!', 'Made up!', 7, 1e-3),"
                " ('?+', '? +', NULL, NULL), ('!', '!', NULL, NULL);"
                "INSERT INTO releases (cohort, date, method, epsilon, delta, fingerprint) VALUES"
                " ('made.up', '', 'mlp', 5, 1e-5, 'a'), ('?+', '', 'mlp', 30, 1e-5, 'b')");
    for (int version = 1; version <= 2; version++) {
        g_autoptr(GPtrArray) accounts = veil_ledger_list(NULL);
        g_assert_cmpuint(accounts->len, ==, 3);
        const VeilLedgerAccount *spent = accounts->pdata[1];
        const VeilLedgerAccount *merged = accounts->pdata[2];
        g_assert_cmpstr(spent->name, ==, "? +");
        g_assert_cmpfloat_with_epsilon(spent->budget, 30, 1e-9);
        g_assert_cmpstr(merged->name, ==, "Made-up");
        g_assert_cmpuint(merged->entries->len, ==, 3);
        g_assert_cmpfloat_with_epsilon(merged->strength, 1.121242 * sqrt(3), 1e-5);
        g_assert_cmpfloat(merged->budget, ==, 9);
        g_assert_cmpfloat(merged->budget_delta, ==, 1e-12);
        g_assert_true(veil_ledger_set_budget("!", 1, 1e-5, NULL));
    }
}

static void test_version_2(void)
{
    put_fixture("ledger-2.sqlite", "");
    assert_made_up();
    g_autoptr(VeilLedgerAccount) lifted = veil_ledger_find("Lifted", NULL);
    g_assert_true(isinf(lifted->budget));
    g_autoptr(VeilLedgerAccount) unset = veil_ledger_find("Sketched", NULL);
    g_assert_cmpfloat(unset->budget, ==, 10);
    g_autoptr(VeilLedgerAccount) ward = veil_ledger_find("Ward", NULL);
    const VeilLedgerEntry *entry = &g_array_index(ward->entries, VeilLedgerEntry, 0);
    g_assert_true(veil_ledger_entry_is_stand_in(entry));
    g_assert_cmpfloat_with_epsilon(ward->own_delta, 1e-7, 1e-20);
    g_autoptr(GBytes) table = NULL;
    g_autofree char *card = veil_ledger_dup_copy(entry->number, &table, NULL);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, table);
    veil_assert_contains(card, digest);
    g_autoptr(VeilRowSketch) cut = sketch_patients(50, 30);
    g_autoptr(VeilRowSketch) grown = sketch_patients(0, 9000);
    assert_charge((VeilLedgerCharge){"Cut", .sketch = cut}, "“Sketched”");
    assert_charge((VeilLedgerCharge){"Grown", .sketch = grown}, "“Sketched”");
}

static void assert_refused_untouched(const char *reason)
{
    g_autoptr(GBytes) before = read_ledger();
    assert_charge((VeilLedgerCharge){.name = "a"}, "ledger.sqlite");
    assert_charge((VeilLedgerCharge){.name = "a"}, reason);
    g_assert_null(veil_ledger_list(NULL));
    g_assert_null(veil_ledger_find("a", NULL));
    g_assert_null(veil_ledger_find_names(NULL, "a", NULL));
    g_assert_null(veil_ledger_dup_copy(1, NULL, NULL));
    g_assert_false(veil_ledger_set_budget("a", 1, 1e-5, NULL));
    g_assert_false(veil_ledger_keep_copy(1, "", NULL, NULL));
    assert_unchanged(before);
}

/* Starting afresh would forget what was spent. */
static void test_never_replaced(gconstpointer fixture)
{
    gsize length = 0;
    g_autofree char *bytes = read_fixture(fixture, &length);
    put_ledger(bytes, length / 2);
    assert_refused_untouched("damaged");
    put_ledger(bytes + 16, length - 16);
    assert_refused_untouched("is not a");
    put_ledger("", 0);
    assert_refused_untouched("damaged and cannot be read as a privacy ledger. Restore it from a "
                             "backup. Without a backup, move");
    static const char *const harms[] = {"DROP TABLE releases", "DROP TABLE cohorts",
                                        "DELETE FROM cohorts"};
    for (size_t i = 0; i < G_N_ELEMENTS(harms); i++) {
        put_fixture(fixture, harms[i]);
        assert_refused_untouched("damaged");
    }
    put_fixture(fixture, "PRAGMA user_version = 3");
    assert_refused_untouched("newer");
}

static void test_damaged_sketch(void)
{
    put_fixture("ledger-2.sqlite", "UPDATE releases SET sketch = substr(sketch, 1, 300)");
    assert_charge((VeilLedgerCharge){.name = "a"}, "damaged");
}

static void test_broken_link(void)
{
    put_ledger("", 0);
    remove_ledger();
    g_autofree char *path = veil_ledger_dup_path();
    g_assert_cmpint(symlink("unplugged/ledger.sqlite", path), ==, 0);
    g_assert_null(veil_ledger_list(NULL));
    assert_charge((VeilLedgerCharge){.name = "a"}, "Cannot open");
    remove_ledger();
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/ledger/composes-tightly", test_composes_tightly);
    g_test_add_func("/ledger/budget", test_budget);
    g_test_add_func("/ledger/own-delta", test_own_delta);
    g_test_add_func("/ledger/split", test_split);
    g_test_add_func("/ledger/default-budget", test_default_budget);
    g_test_add_func("/ledger/other-deltas", test_other_deltas);
    g_test_add_func("/ledger/names", test_names);
    g_test_add_func("/ledger/same-patients", test_same_patients);
    g_test_add_func("/ledger/processes-at-once", test_processes_at_once);
    g_test_add_func("/ledger/writers-at-once", test_writers_at_once);
    g_test_add_func("/ledger/version-1", test_version_1);
    g_test_add_func("/ledger/version-1-merges", test_version_1_merges);
    g_test_add_func("/ledger/version-2", test_version_2);
    g_test_add_data_func("/ledger/never-replaced/1", "ledger-1.sqlite", test_never_replaced);
    g_test_add_data_func("/ledger/never-replaced/2", "ledger-2.sqlite", test_never_replaced);
    g_test_add_func("/ledger/damaged-sketch", test_damaged_sketch);
    g_test_add_func("/ledger/broken-link", test_broken_link);
    return g_test_run();
}
