#include "stand-in/stand-in.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>

VeilStandIn *veil_stand_in_new(void)
{
    return g_atomic_rc_box_new0(VeilStandIn);
}

static void clear_stand_in(VeilStandIn *stand_in)
{
    for (guint32 column = 0; column < stand_in->column_count; column++) {
        g_free(stand_in->columns[column].name);
        g_strfreev(stand_in->columns[column].levels);
    }
    g_free(stand_in->columns);
    g_free(stand_in->cells);
}

VEIL_DEFINE_SHARED(VeilStandIn, veil_stand_in, clear_stand_in)

/* A level such as -1 is no formula, so it needs no guard against spreadsheets. */
static void append_level(GString *csv, const char *level)
{
    double number = 0;
    if (*level == '-' && veil_number_parse(level, &number))
        veil_csv_append_number(csv, number);
    else
        veil_csv_append_text(csv, level);
}

char *veil_stand_in_to_csv(const VeilStandIn *stand_in)
{
    GString *csv = g_string_new(NULL);
    for (guint32 column = 0; column < stand_in->column_count; column++)
        veil_csv_append_text(csv, stand_in->columns[column].name);
    g_string_append_c(csv, '\n');
    for (guint32 row = 0; row < stand_in->row_count; row++) {
        for (guint32 column = 0; column < stand_in->column_count; column++) {
            const double cell = veil_stand_in_get_cell(stand_in, row, column);
            char *const *levels = stand_in->columns[column].levels;
            if (levels != NULL && !isnan(cell))
                append_level(csv, levels[(size_t)cell]);
            else
                veil_csv_append_number(csv, cell);
        }
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, FALSE);
}
