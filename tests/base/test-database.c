#include "base/database.h"
#include "support/support.h"

#include <glib/gstdio.h>
#include <math.h>

static const VeilDatabaseFormat format = {"diary", 77, 1, "CREATE TABLE entry (words, size, raw)",
                                          NULL};

static gint64 count_entries(const char *path)
{
    g_autoptr(VeilDatabase) database = veil_database_open(path, &format, VEIL_DATABASE_READ, NULL);
    g_assert_false(veil_database_exec(database, "DELETE FROM entry", NULL));
    g_autoptr(VeilStatement) query =
        veil_database_prepare(database, "SELECT count(*) FROM entry", NULL);
    gboolean has_row = FALSE;
    g_assert_true(veil_statement_step(query, &has_row, NULL) && has_row);
    return veil_statement_get_integer(query, 0);
}

static void test_values(void)
{
    static const char words[] = "'); DROP TABLE entry; -- ε";
    g_autofree char *path = veil_test_scratch_path("diary");
    g_autoptr(VeilDatabase) database =
        veil_database_open(path, &format, VEIL_DATABASE_CREATE, NULL);
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);

    g_autoptr(VeilStatement) insert =
        veil_database_prepare(database, "INSERT INTO entry VALUES (?1, ?2, ?3)", NULL);
    g_autoptr(GBytes) empty = g_bytes_new(NULL, 0);
    veil_statement_bind_text(insert, 1, words);
    veil_statement_bind_number(insert, 2, INFINITY);
    veil_statement_bind_bytes(insert, 3, empty);
    g_assert_true(veil_statement_run(insert, NULL));
    veil_statement_bind_text(insert, 1, "\xff");
    veil_statement_bind_number(insert, 2, NAN);
    veil_statement_bind_bytes(insert, 3, NULL);
    g_assert_true(veil_statement_run(insert, NULL));

    g_autoptr(VeilStatement) query = veil_database_prepare(database, "SELECT * FROM entry", NULL);
    gboolean has_row = FALSE;
    g_assert_true(veil_statement_step(query, &has_row, NULL) && has_row);
    g_assert_cmpstr(veil_statement_get_text(query, 0), ==, words);
    g_assert_true(isinf(veil_statement_get_number(query, 1)));
    g_autoptr(GBytes) raw = veil_statement_dup_bytes(query, 2);
    g_assert_true(g_bytes_equal(raw, empty));
    g_assert_true(veil_statement_step(query, &has_row, NULL) && has_row);
    g_assert_null(veil_statement_get_text(query, 0));
    g_assert_true(isnan(veil_statement_get_number(query, 1)));
    g_assert_null(veil_statement_dup_bytes(query, 2));
    g_assert_true(veil_statement_step(query, &has_row, NULL) && !has_row);
}

static void test_unfinished_transaction(void)
{
    g_autofree char *path = veil_test_scratch_path("diary");
    VeilDatabase *database = veil_database_open(path, &format, VEIL_DATABASE_CREATE, NULL);
    g_assert_true(veil_database_exec(
        database, "INSERT INTO entry VALUES (1, 2, 3); BEGIN; INSERT INTO entry VALUES (4, 5, 6)",
        NULL));
    veil_database_free(database);
    g_assert_cmpint(count_entries(path), ==, 1);
}

static void assert_refused(const char *path, VeilDatabaseMode mode, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(veil_database_open(path, &format, mode, &error));
    veil_assert_contains(error->message, path);
    veil_assert_contains(error->message, cause);
}

static void test_refusals(void)
{
    g_autofree char *path = veil_test_scratch_path("diary");
    assert_refused(path, VEIL_DATABASE_WRITE, "No such file");
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));

    g_assert_cmpint(mkfifo(path, 0600), ==, 0);
    g_assert_false(veil_database_has_format(path, &format));
    assert_refused(path, VEIL_DATABASE_SEALED, "is not a diary");
    g_unlink(path);

    g_assert_true(g_file_set_contents(path, "", 0, NULL));
    assert_refused(path, VEIL_DATABASE_CREATE, "damaged");
    g_unlink(path);

    VeilDatabaseFormat other = format;
    other.schema = "CREATE TABLE entry (words); no such statement";
    g_assert_null(veil_database_open(path, &other, VEIL_DATABASE_CREATE, NULL));
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));

    other = format;
    other.version++;
    veil_database_free(veil_database_open(path, &other, VEIL_DATABASE_CREATE, NULL));
    g_assert_true(veil_database_has_format(path, &format));
    assert_refused(path, VEIL_DATABASE_CREATE, "newer");
    g_unlink(path);

    other.application_id++;
    veil_database_free(veil_database_open(path, &other, VEIL_DATABASE_CREATE, NULL));
    g_assert_false(veil_database_has_format(path, &format));
    assert_refused(path, VEIL_DATABASE_CREATE, "is not a diary");
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/database/values", test_values);
    g_test_add_func("/database/unfinished-transaction", test_unfinished_transaction);
    g_test_add_func("/database/refusals", test_refusals);
    return g_test_run();
}
