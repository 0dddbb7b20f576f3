#include "wide-table.h"

#include "base/number.h"
#include "base/random.h"
#include "support/support.h"

#include <math.h>

char *veil_bench_write_wide_patients(const VeilWideTable *table)
{
    g_autoptr(VeilRandom) random = veil_random_new(1);
    g_autoptr(GString) csv = g_string_new("patient");
    for (guint column = 0; column < table->columns; column++)
        g_string_append_printf(csv, ",x%u", column);
    g_string_append(csv, ",outcome\n");
    for (guint patient = 0; patient < table->patients; patient++) {
        const gboolean is_ill = patient % 4 == 0;
        g_string_append_printf(csv, "P%u", patient);
        for (guint column = 0; column < table->columns; column++) {
            const double value = 0.4 * is_ill + veil_random_normal(random);
            if (table->has_ranges || column % 4 != 0)
                g_string_append_printf(csv, ",%s",
                                       veil_number_print(round(1e4 * value) / 1e4).text);
            else
                g_string_append_printf(csv, ",ward %d", (int)(3 * value));
        }
        g_string_append(csv, is_ill ? ",ill\n" : ",well\n");
    }
    return veil_test_write_file("patients.csv", csv->str, -1);
}

char *veil_bench_write_wide_ranges(const VeilWideTable *table)
{
    g_autoptr(GString) csv = g_string_new("column,min,max,categories\noutcome,,,well|ill\n");
    for (guint column = 0; column < table->columns; column++)
        g_string_append_printf(csv, table->has_ranges ? "x%u,-10,10,\n" : "x%u,,,\n", column);
    return veil_test_write_file("ranges.csv", csv->str, -1);
}
