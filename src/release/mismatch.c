#include "release/mismatch.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"

enum {
    ENOUGH_ROWS = 20, /* fewer could all be blank or high by chance */
    NAMED_AT_MOST = 5,
};

/* A column is far if nearly all of it lies this far to one side of the model's centre. Of patients
 * like the model's own, about 1 in 15 lies 1.5 spreads to a given side. */
#define FAR_SPREADS 1.5
#define FAR_DEVIATIONS 3.0 /* of the centre's noise */
#define NEARLY_ALL 0.9

static char *describe_declared_unit(const VeilRange *range, const char *found)
{
    if (range->unit == NULL)
        return g_strdup_printf(_("“%s” has numbers in the unit “%s”, but the model declares none."),
                               range->column, found);
    return g_strdup_printf(_("“%s” has numbers in the unit “%s”, but the model expects “%s”."),
                           range->column, found, range->unit);
}

static char *find_other_unit(const VeilColumnValues *values)
{
    g_autofree char *first = NULL;
    g_autofree char *first_key = NULL;
    for (guint32 i = 0; i < values->tally->count; i++) {
        const VeilCellValue *value = &values->of_spellings[i];
        if (*value->unit == '\0')
            continue;
        g_autofree char *unit = g_strstrip(g_strdup(value->unit));
        g_autofree char *key = veil_column_name_key(unit);
        if (value->has_other_unit)
            return describe_declared_unit(values->range, unit);
        if (first == NULL) {
            first = g_steal_pointer(&unit);
            first_key = g_steal_pointer(&key);
        } else if (!g_str_equal(key, first_key)) {
            return g_strdup_printf(_("“%s” has numbers in two units, “%s” and “%s”."),
                                   values->range->column, first, unit);
        }
    }
    return NULL;
}

static char *find_emptiness(const VeilColumnValues *values)
{
    for (guint32 i = 0; i < values->tally->count; i++) {
        const VeilCellValue *value = &values->of_spellings[i];
        const gboolean is_read =
            veil_values_are_categories(values) ? value->category >= 0 : !isnan(value->number);
        /* Noise may have settled the type wrongly, and then the model has learnt to do without. */
        if (is_read || (values->range->is_inferred && !value->is_missing))
            return NULL;
    }
    if (values->tally->table->row_count < ENOUGH_ROWS)
        return NULL;
    return g_strdup_printf(_("“%s” is empty, or holds nothing that the model can read."),
                           values->range->column);
}

static char *find_other_scale(const VeilColumnValues *values, VeilColumnScale scale)
{
    const VeilRange *range = values->range;
    const double centre = scale.centre;
    const double reach = FAR_SPREADS * scale.spread + FAR_DEVIATIONS * scale.centre_noise;
    /* A 0-or-1 column cannot be on the wrong scale, and a clinic may see only one of its values. */
    gboolean is_flag =
        isnan(range->min) ? fabs(centre - 0.5) < 1 : range->min == 0 && range->max == 1;
    guint32 count = 0;
    guint32 below = 0;
    guint32 above = 0;
    for (guint32 i = 0; i < values->tally->count; i++) {
        const double number = values->of_spellings[i].number;
        const guint32 rows = isnan(number) ? 0 : values->tally->spellings[i].count;
        count += rows;
        below += number < centre - reach ? rows : 0;
        above += number > centre + reach ? rows : 0;
        is_flag &= rows == 0 || number == 0 || number == 1;
    }
    if (is_flag || count < ENOUGH_ROWS || MAX(below, above) < NEARLY_ALL * count)
        return NULL;
    return g_strdup_printf(
        below > above
            ? _("“%s” lies far below the model’s patients, who centre on about %s. It may be on "
                "another scale.")
            : _("“%s” lies far above the model’s patients, who centre on about %s. It may be on "
                "another scale."),
        range->column, veil_number_show(centre, 2).text);
}

void veil_mismatch_review(const VeilColumnValues *values, gpointer data)
{
    VeilMismatchSearch *search = data;
    const gboolean is_number = !veil_values_are_categories(values);
    char *finding = is_number && !values->range->is_inferred ? find_other_unit(values) : NULL;
    if (finding == NULL)
        finding = find_emptiness(values);
    if (finding == NULL && is_number)
        finding =
            find_other_scale(values, search->model->weights.scaler.columns[search->numbers_seen]);
    search->numbers_seen += is_number;
    if (finding != NULL)
        g_ptr_array_add(search->findings, finding);
}

gboolean veil_mismatch_refuse(const VeilMismatchSearch *search, const VeilMisfits *misfits,
                              GError **error)
{
    if (!veil_misfits_check_doubts(misfits, VEIL_ERROR_MISMATCH, error))
        return FALSE;
    g_autoptr(GString) causes = g_string_new(NULL);
    for (guint i = 0; i < MIN(search->findings->len, NAMED_AT_MOST); i++)
        g_string_append_printf(causes, "%s ", (const char *)search->findings->pdata[i]);
    return causes->len == 0 ||
           veil_fail(error, VEIL_ERROR_MISMATCH, "%s%s", causes->str,
                     _("Correct the table, or predict all the same (--allow-mismatch)."));
}
