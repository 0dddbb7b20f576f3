/* Public tables as their makers saved them. The counts come from other programs. */
#include "cohort/open.h"
#include "import/read.h"
#include "table/fixture.h"

typedef struct {
    const char *file;
    guint32 rows;
    guint32 columns;
    const char *sheet;
    const char *column; /* one to look at */
    VeilColumnType type;
    guint32 missing;
} Public;

static const Public tables[] = {
    {"wdbc.data", 569, 32, NULL, "2", VEIL_COLUMN_CATEGORY, 0},
    {"processed.cleveland.data", 303, 14, NULL, "12", VEIL_COLUMN_NUMBER, 4},
    {"heart_failure_clinical_records_dataset.csv", 299, 13, NULL, "time", VEIL_COLUMN_NUMBER, 0},
    {"diabetes.arff", 768, 9, NULL, "class", VEIL_COLUMN_CATEGORY, 0},
    {"CTG.xls", 2126, 40, "Raw Data", "Date", VEIL_COLUMN_TEXT, 0},
    {"DARWIN.csv", 174, 452, NULL, "total_time1", VEIL_COLUMN_NUMBER, 0},
    {"Phenotypic_V1_0b_preprocessed1.csv", 1112, 106, NULL, "SUB_ID", VEIL_COLUMN_TEXT, 0},
    {"Kaggle_Sirio_Libanes_ICU_Prediction.xlsx", 1925, 231, "Sheet1", "WINDOW",
     VEIL_COLUMN_CATEGORY, 0},
    {"diabetic_data.csv.gz", 101766, 50, NULL, "A1Cresult", VEIL_COLUMN_CATEGORY, 0},
    {"electric.sav", 240, 13, NULL, "DAYOFWK", VEIL_COLUMN_CATEGORY, 130},
    {"nhanes2.dta", 10351, 58, NULL, "race", VEIL_COLUMN_CATEGORY, 0},
};

static void test_table(gconstpointer data)
{
    const Public *expected = data;
    g_autofree char *relative = g_build_filename("data", "cohorts", expected->file, NULL);
    g_autofree char *path = veil_test_shared_path(relative);
    if (path == NULL)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilTable) table = veil_cohort_read_table(path, NULL, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(table->row_count, ==, expected->rows);
    g_assert_cmpuint(table->column_count, ==, expected->columns);
    g_assert_cmpstr(table->reading.sheet, ==, expected->sheet);
    guint32 column = 0;
    g_assert_true(veil_table_find_column(table, expected->column, &column, NULL));
    g_assert_cmpint(table->columns[column].type, ==, expected->type);
    g_assert_cmpuint(table->columns[column].missing_count, ==, expected->missing);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *name = g_strconcat("/public/", tables[i].file, NULL);
        g_test_add_data_func(name, &tables[i], test_table);
    }
    return g_test_run();
}
