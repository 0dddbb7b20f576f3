/* Encodings, separators, headers and the rows around the patients. */
#include "base/capacity.h"
#include "base/error.h"
#include "cohort/open.h"
#include "import/read.h"
#include "table/fixture.h"

#include <gio/gio.h>
#include <unistd.h>

#define HEADER "âge,dose,ward\n"
#define ROWS "54,0.435,Süd\n61,1.5,Nord\n47,2.25,Süd\n"

static void assert_clean(const VeilTable *table)
{
    g_assert_nonnull(table);
    g_assert_cmpuint(table->row_count, ==, 3);
    g_assert_cmpuint(table->column_count, ==, 3);
    g_assert_cmpstr(table->columns[0].name, ==, "âge");
    g_assert_cmpstr(table->columns[2].name, ==, "ward");
    g_assert_cmpfloat(table->columns[0].mean, ==, 54);
    g_assert_cmpfloat(table->columns[1].numbers[0], ==, 0.435);
    g_assert_cmpstr(veil_table_cell(table, 2, 2), ==, "Süd");
}

static void test_same_table(void)
{
    static const struct {
        const char *text;
        const char *note;
    } cases[] = {
        {HEADER ROWS, NULL},
        {"\xEF\xBB\xBF" HEADER ROWS "\x1A", NULL},
        {"âge,dose,ward\r\n54,0.435,Süd\r\n61,1.5,Nord\r\n47,2.25,Süd", NULL},
        {"âge,dose,ward\r54,0.435,Süd\r61,1.5,Nord\r47,2.25,Süd\r", NULL},
        {"âge;dose;ward\n54;0,435;Süd\n61;1,5;Nord\n47;2,25;Süd\n;;\n;;\n", NULL},
        {"sep=;\nâge;dose;ward\n54;0,435;Süd\n61;1,5;Nord\n47;2,25;Süd\n", NULL},
        {"âge\tdose\tward\n54\t0,435\tSüd\n61\t1,5\tNord\n47\t2,25\tSüd\n", NULL},
        {"âge|dose|ward\n54|0.435|Süd\n61|1.5|Nord\n47|2.25|Süd\n", NULL},
        {"âge  dose  ward\n 54 0.435   Süd\n 61   1.5  Nord\n 47  2.25   Süd\n", NULL},
        {" âge , dose , ward\n 54 , \"0.435\" ,Süd\u00A0\n\n61,1.5, Nord\n47,2.25, Süd \n", NULL},
        {"âge,dose,ward,\n54,0.435,Süd,\n61,1.5,Nord,\n47,2.25,Süd,\n", NULL},
        {"% a, b, c\n@relation r\n@attribute 'âge' real\n@attribute dose real\n"
         "@attribute ward {Süd, Nord}\n@data\n" ROWS,
         NULL},
        {"Ward census\nPrinted, by hand\n\n" HEADER ROWS, "2 rows were skipped"},
        {"Ward census,,\n,,\n" HEADER ROWS, "line 1 (“Ward census”)"},
        {"Export, site A\nâge;dose;ward\n54;0,435;Süd\n61;1,5;Nord\n47;2,25;Süd\n", "title"},
        {HEADER ROWS ",,\n* dose in mg,,\nSource: the ward\n", "starting on line 6"},
        {HEADER ROWS "\nFrom the ward, by hand, 2024\n", "footnotes"},
        {HEADER ROWS "Total,4.185,\n", "totals"},
        {HEADER "years,mg,\n" ROWS, "units"},
        {HEADER "-,-,-\n" ROWS, "dashes"},
        {HEADER "54,0.435,Süd\n" HEADER "61,1.5,Nord\n# later\n47,2.25,Süd\n", "2 rows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("case %zu", i);
        g_autoptr(VeilTable) table = read_table(cases[i].text, NULL, NULL);
        assert_clean(table);
        if (cases[i].note != NULL)
            assert_noted(table->notes, cases[i].note);
        else
            g_assert_cmpstr(table->notes[0], ==, NULL);
    }
}

static void test_encodings(void)
{
    static const char *const encodings[] = {"UTF-16", "UTF-32", "CP1252"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        gsize length = 0;
        g_autofree char *bytes =
            g_convert(HEADER ROWS, -1, encodings[i], "UTF-8", NULL, &length, NULL);
        g_autoptr(VeilTable) table = try_table(bytes, (gssize)length, NULL, NULL, NULL);
        assert_clean(table);
    }
    gsize length = 0;
    g_autofree char *unmarked =
        g_convert(HEADER ROWS, -1, "UTF-16BE", "UTF-8", NULL, &length, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(try_table(unmarked, (gssize)length, NULL, NULL, &error));
    veil_assert_contains(error->message, "--encoding");
    g_autoptr(VeilTable) wide = try_table(unmarked, (gssize)length, "encoding", "UTF-16BE", NULL);
    assert_clean(wide);

    /* uchardet alone takes each of these for another encoding. */
    static const char *const words[] = {"João", "Zoë", "año", "µmol/L", "O’Brien"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autofree char *text = g_strdup_printf("name,age\n%s,54\n%s,61\n", words[i], words[i]);
        g_autofree char *bytes = g_convert(text, -1, "CP1252", "UTF-8", NULL, NULL, NULL);
        g_autoptr(VeilTable) table = read_table(bytes, NULL, NULL);
        g_assert_cmpstr(veil_table_cell(table, 0, 0), ==, words[i]);
        assert_noted(table->notes, "Windows-1252");
    }
    g_autofree char *russian =
        g_convert("возраст пациента,состояние при выписке\n54,полностью здоров\n61,болен\n", -1,
                  "CP1251", "UTF-8", NULL, NULL, NULL);
    g_autoptr(VeilTable) guessed = read_table(russian, NULL, NULL);
    g_assert_cmpstr(guessed->columns[0].name, ==, "возраст пациента");
    g_autoptr(VeilTable) told = read_table("p\xB3yn,b\n1,2\n3,5\n", "encoding", "Windows-1250");
    g_assert_cmpstr(told->columns[0].name, ==, "płyn");
    assert_refused("a,b\n1,\xE9\n", "encoding", "UTF-8", "Line 2");
    assert_refused(HEADER ROWS, "encoding", "runes", "not a known encoding");
}

static void append_gzipped(GByteArray *packed, const char *text, gsize length)
{
    g_autoptr(GConverter) packer =
        G_CONVERTER(g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1));
    guint8 buffer[1024];
    gsize taken = 0;
    gsize given = 0;
    g_assert_cmpint(g_converter_convert(packer, text, length, buffer, sizeof buffer,
                                        G_CONVERTER_INPUT_AT_END, &taken, &given, NULL),
                    ==, G_CONVERTER_FINISHED);
    g_byte_array_append(packed, buffer, given);
}

static void test_gzip(void)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    append_gzipped(packed, HEADER, strlen(HEADER));
    append_gzipped(packed, ROWS, strlen(ROWS));
    g_autoptr(VeilTable) table = try_table((char *)packed->data, packed->len, NULL, NULL, NULL);
    assert_clean(table);

    g_autoptr(GError) error = NULL;
    g_assert_null(try_table((char *)packed->data, packed->len - 6, NULL, NULL, &error));
    veil_assert_contains(error->message, "incomplete gzip");
}

static void test_headers(void)
{
    g_autoptr(VeilTable) none = read_table(ROWS, NULL, NULL);
    g_assert_cmpuint(none->row_count, ==, 3);
    g_assert_cmpstr(none->columns[1].name, ==, "2");
    assert_noted(none->notes, "No header");

    g_autoptr(VeilTable) gaps = read_table("?,NA,b\n1,2,a\n3,4,b\n5,6,a\n", NULL, NULL);
    g_assert_cmpuint(gaps->row_count, ==, 4);

    g_autoptr(VeilTable) words = read_table("sex,smoker\nf,no\nm,yes\nf,no\n", NULL, NULL);
    g_assert_cmpuint(words->row_count, ==, 3);

    g_autoptr(VeilTable) years = read_table("age,2019,2020\n50,7,3\n60,8,1\n", NULL, NULL);
    g_assert_cmpstr(years->columns[2].name, ==, "2020");
    assert_noted(years->notes, "--header 0");

    g_autoptr(VeilTable) told = read_table("5,1\n\n9,3\n1,2\n", "header", "3");
    g_assert_cmpstr(told->columns[0].name, ==, "9");
    g_assert_cmpuint(told->row_count, ==, 1);
    g_autoptr(VeilTable) denied = read_table(HEADER ROWS, "header", "0");
    g_assert_cmpuint(denied->row_count, ==, 4);
    assert_refused(HEADER ROWS, "header", "9", "past the end");

    g_autoptr(VeilTable) odd =
        read_table(",\"blood\npressure\",x,x\n7,2,3,4\n5,6,7,8\n", NULL, NULL);
    g_assert_cmpstr(odd->columns[0].name, ==, "1");
    g_assert_cmpstr(odd->columns[1].name, ==, "blood pressure");
    g_assert_cmpstr(odd->columns[3].name, ==, "x (4)");

    g_autoptr(VeilTable) from_r = read_table("age\tdose\nr1\t54\t2\nr2\t60\t3\n", NULL, NULL);
    g_assert_cmpstr(from_r->columns[1].name, ==, "age");
    g_assert_cmpfloat(from_r->columns[1].mean, ==, 57);
}

static void test_bare_totals(void)
{
#define WIDE "a,b,c,d,e,f\n1,2,3,4,5,6\n2,3,4,5,6,7\n3,4,5,6,7,8\n4,5,6,7,8,9\n5,6,7,8,9,1\n"
    g_autoptr(VeilTable) totalled = read_table(WIDE ",,,,,\n,,25,30,,\n", NULL, NULL);
    g_assert_cmpuint(totalled->row_count, ==, 5);
    assert_noted(totalled->notes, "totals");
    g_autoptr(VeilTable) adjoining = read_table(WIDE ",,5,3,,\n", NULL, NULL);
    g_assert_cmpuint(adjoining->row_count, ==, 6);
    g_autoptr(VeilTable) begun = read_table(WIDE "\n6,,5,,,\n", NULL, NULL);
    g_assert_cmpuint(begun->row_count, ==, 6);
}

static void test_finding_columns(void)
{
    g_autoptr(VeilTable) table =
        read_table("blood pressure,3,Ward\n120,9,a\n130,2,b\n", "header", "1");
    static const char *const wanted[] = {"Blood_Pressure", "3", "ward", "1", "2"};
    for (guint32 i = 0; i < G_N_ELEMENTS(wanted); i++) {
        guint32 column = 0;
        g_assert_true(veil_table_find_column(table, wanted[i], &column, NULL));
        g_assert_cmpuint(column, ==, i % 3);
    }
    assert_refused(HEADER ROWS, "type", "sex=text", "âge, dose, ward");
}

static void test_quotes(void)
{
    g_autoptr(VeilTable) table =
        read_table("a,b\n1,\"say \"\"no\"\",\ntwice\"\n2,5'10\" tall\n", NULL, NULL);
    g_assert_cmpstr(veil_table_cell(table, 0, 1), ==, "say \"no\",\ntwice");
    g_assert_cmpstr(veil_table_cell(table, 1, 1), ==, "5'10\" tall");
    assert_refused("a,b\n1,x\n2,\"open\n3,y\n", NULL, NULL, "line 3");
    assert_refused("a,b\n1,x\n2,\"open\n3,\"y\"\n4,z\n", NULL, NULL, "line 3");
}

static void test_ragged_rows(void)
{
    assert_refused(HEADER "54,0,4,Süd\n" ROWS, NULL, NULL, "Line 2 of “fixture.csv” has 4 cells");
    assert_refused(HEADER ROWS "\n58,1.2", NULL, NULL, "Line 6 of “fixture.csv” has 2 cells");
    assert_refused(HEADER "54,1,\"two\nlines\"\n58,1.2\n" ROWS, NULL, NULL, "Line 4");
    g_autoptr(VeilTable) table = read_table("id,a,b\nP1,1,2\nP2,3,4\nP3,,\n", NULL, NULL);
    g_assert_cmpuint(table->row_count, ==, 3);
}

static void assert_file_refused(const char *path, int code, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(veil_cohort_read_table(path, NULL, NULL, &error));
    g_assert_error(error, VEIL_ERROR, code);
    veil_assert_contains(error->message, cause);
}

static void test_not_tables(void)
{
    assert_refused("", NULL, NULL, "is empty");
    assert_refused(" \n,,\n", NULL, NULL, "is empty");
    assert_refused(HEADER, NULL, NULL, "only a header");
    assert_refused("\1\2\3\4\xFF", NULL, NULL, "binary");
    g_autoptr(GBytes) zero = g_bytes_new_static(HEADER ROWS, sizeof(HEADER ROWS));
    assert_bytes_refused(zero, VEIL_ERROR_INPUT, "Line 5");
    assert_refused("PK\3\4", NULL, NULL, "damaged or incomplete workbook");
    assert_refused("\xD0\xCF\x11\xE0", NULL, NULL, "damaged or incomplete workbook");
    assert_refused("$FL2@(#)", NULL, NULL, "incomplete SPSS file");
    assert_refused("<stata_dta>", NULL, NULL, "save as CSV");
    assert_refused(HEADER ROWS, "separator", "ab", "one character");
    g_autofree char *absent = veil_test_scratch_path("absent.csv");
    assert_file_refused(absent, VEIL_ERROR_INPUT, "does not exist");
    g_autofree char *folder = g_path_get_dirname(absent);
    assert_file_refused(folder, VEIL_ERROR_INPUT, "is a folder");
}

static void test_limits(void)
{
    g_autofree char *huge = veil_test_write_file("huge.csv", HEADER, -1);
    g_assert_cmpint(truncate(huge, VEIL_MAX_INPUT_BYTES + 1), ==, 0);
    assert_file_refused(huge, VEIL_ERROR_LIMIT, "2 GiB");

    g_autoptr(GString) text = g_string_new("a,b\n");
    for (guint i = 0; i <= VEIL_MAX_PATIENTS; i++)
        g_string_append(text, "1,2\n");
    assert_refused(text->str, NULL, NULL, "more than 1000000 patients");
    g_string_truncate(text, 0);
    for (guint i = 0; i < 2 * VEIL_MAX_ENCODED_COLUMNS; i++)
        g_string_append(text, "1,");
    assert_refused(text->str, NULL, NULL, "more than 20000 columns");
}

static void test_stopping(void)
{
    g_autofree char *path = veil_test_write_file("clean.csv", HEADER ROWS, -1);
    g_autoptr(VeilJob) job = veil_job_new(1);
    g_autoptr(GError) error = NULL;
    veil_job_stop(job);
    g_assert_null(veil_cohort_read_table(path, NULL, job, &error));
    g_assert_error(error, VEIL_ERROR, VEIL_ERROR_STOPPED);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/layout/same-table", test_same_table);
    g_test_add_func("/layout/encodings", test_encodings);
    g_test_add_func("/layout/gzip", test_gzip);
    g_test_add_func("/layout/headers", test_headers);
    g_test_add_func("/layout/bare-totals", test_bare_totals);
    g_test_add_func("/layout/finding-columns", test_finding_columns);
    g_test_add_func("/layout/quotes", test_quotes);
    g_test_add_func("/layout/ragged-rows", test_ragged_rows);
    g_test_add_func("/layout/not-tables", test_not_tables);
    g_test_add_func("/layout/limits", test_limits);
    g_test_add_func("/layout/stopping", test_stopping);
    return g_test_run();
}
