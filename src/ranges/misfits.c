#include "ranges/misfits.h"

#include "base/i18n.h"
#include "base/number.h"

static const char *const consequences[VEIL_MISFIT_KINDS] = {
    [VEIL_MISFIT_OUTSIDE] = N_("Such a value is clamped to its range."),
    [VEIL_MISFIT_WORD] = N_("What is not a number counts as missing."),
    [VEIL_MISFIT_UNIT] = N_("A number in a unit that the ranges do not declare counts as missing."),
    [VEIL_MISFIT_SECOND_UNIT] = N_("Numbers in two units are read as if they were in one. Declare "
                                   "the column’s unit or type."),
    [VEIL_MISFIT_UNLISTED] = N_("A category that is not listed counts as missing."),
    [VEIL_MISFIT_MARK] = N_("The mark in such a number may be a decimal mark or may separate "
                            "thousands. Give the decimal mark (--decimal . or --decimal ,)."),
    [VEIL_MISFIT_ORDER] = N_("Only numbers, and dates such as 2024-03-01, can put rows in order."),
};

static void clear_misfit(gpointer data)
{
    VeilMisfit *misfit = data;
    g_free(misfit->column);
    g_free(misfit->first);
}

VeilMisfits *veil_misfits_new(void)
{
    VeilMisfits *misfits = g_new0(VeilMisfits, 1);
    misfits->list = g_array_new(FALSE, FALSE, sizeof(VeilMisfit));
    g_array_set_clear_func(misfits->list, clear_misfit);
    return misfits;
}

void veil_misfits_free(VeilMisfits *misfits)
{
    g_array_unref(misfits->list);
    g_free(misfits);
}

/* VEIL_MISFIT_KINDS for a cell that fits. */
static VeilMisfitKind classify(const VeilRange *range, const VeilCellValue *value)
{
    if (value->is_missing)
        return VEIL_MISFIT_KINDS;
    if (range->categories != NULL)
        return value->category < 0 ? VEIL_MISFIT_UNLISTED : VEIL_MISFIT_KINDS;
    if (isnan(value->number))
        return value->has_other_unit ? VEIL_MISFIT_UNIT : VEIL_MISFIT_WORD;
    return value->number < range->min || value->number > range->max ? VEIL_MISFIT_OUTSIDE
                                                                    : VEIL_MISFIT_KINDS;
}

static VeilMisfit *find(const VeilMisfits *misfits, VeilMisfitKind kind, const VeilTally *tally)
{
    const char *column = tally->table->columns[tally->column].name;
    for (guint i = misfits->list->len; i-- > 0;) {
        VeilMisfit *misfit = &g_array_index(misfits->list, VeilMisfit, i);
        if (misfit->kind == kind && g_str_equal(misfit->column, column))
            return misfit;
    }
    return NULL;
}

void veil_misfits_add(VeilMisfits *misfits, VeilMisfitKind kind, const VeilColumnValues *values,
                      const VeilCellValue *value)
{
    const VeilTally *tally = values->tally;
    VeilMisfit *misfit = find(misfits, kind, tally);
    if (misfit == NULL) {
        const VeilMisfit added = {.kind = kind,
                                  .column = g_strdup(tally->table->columns[tally->column].name),
                                  .first = veil_cell_abridge(value->spelling->text),
                                  .line = veil_tally_line(tally, value->spelling)};
        g_array_append_val(misfits->list, added);
        misfit = &g_array_index(misfits->list, VeilMisfit, misfits->list->len - 1);
    }
    misfit->count += value->spelling->count;
    misfit->assumed_marks |= value->assumed_mark;
    misfit->has_open_mark |= !value->is_mark_by_range;
}

void veil_misfits_collect_marks(VeilMisfits *misfits, const VeilColumnValues *values)
{
    if (find(misfits, VEIL_MISFIT_MARK, values->tally) != NULL)
        return;
    for (guint32 i = 0; i < values->tally->count; i++) {
        const VeilCellValue *value = &values->of_spellings[i];
        misfits->proved_marks |= value->proved_mark;
        if (value->assumed_mark != 0)
            veil_misfits_add(misfits, VEIL_MISFIT_MARK, values, value);
    }
}

/* An open type is settled later, with noise. Until then, most of the cells decide what to warn of.
 */
static gboolean holds_numbers(const VeilColumnValues *values)
{
    if (values->type != VEIL_UNSET)
        return values->type == VEIL_COLUMN_NUMBER;
    gint64 lead = 0;
    for (guint32 i = 0; i < values->tally->count; i++) {
        const VeilCellValue *value = &values->of_spellings[i];
        if (!value->is_missing)
            lead += isnan(value->number) ? -(gint64)value->spelling->count : value->spelling->count;
    }
    return lead >= 0;
}

static void collect_second_units(VeilMisfits *misfits, const VeilColumnValues *values)
{
    g_autofree char *first = NULL;
    for (guint32 i = 0; i < values->tally->count; i++) {
        const VeilCellValue *value = &values->of_spellings[i];
        if (*value->unit == '\0' || isnan(value->number))
            continue;
        g_autofree char *unit = veil_column_name_key(value->unit);
        if (first == NULL)
            first = g_steal_pointer(&unit);
        else if (!g_str_equal(unit, first))
            veil_misfits_add(misfits, VEIL_MISFIT_SECOND_UNIT, values, value);
    }
}

void veil_misfits_collect(VeilMisfits *misfits, const VeilColumnValues *values)
{
    const gboolean is_number = holds_numbers(values);
    /* Any value fits a hashed column. */
    if (!is_number && values->range->categories == NULL)
        return;
    for (guint32 i = 0; i < values->tally->count; i++) {
        const VeilMisfitKind kind = classify(values->range, &values->of_spellings[i]);
        if (kind != VEIL_MISFIT_KINDS)
            veil_misfits_add(misfits, kind, values, &values->of_spellings[i]);
    }
    if (is_number)
        veil_misfits_collect_marks(misfits, values);
    if (values->type == VEIL_UNSET || values->range->is_inferred)
        collect_second_units(misfits, values);
}

/* A decimal mark chosen by the range is accepted unless other cells contradict it. With no evidence
 * from either, a point is accepted, except in a file separated by semicolons. */
static gboolean is_borne_out(const VeilMisfit *misfit, VeilDecimal proved, char separator)
{
    if (!misfit->has_open_mark)
        return proved == 0 || (misfit->assumed_marks & ~proved) == 0;
    if (proved != 0)
        return proved != VEIL_DECIMAL_EITHER && misfit->assumed_marks == proved;
    return separator != ';' && strchr(misfit->first, ',') == NULL &&
           misfit->assumed_marks == VEIL_DECIMAL_POINT;
}

void veil_misfits_finish(VeilMisfits *misfits, char separator)
{
    for (guint i = misfits->list->len; i-- > 0;) {
        const VeilMisfit *misfit = &g_array_index(misfits->list, VeilMisfit, i);
        if (misfit->kind == VEIL_MISFIT_MARK &&
            is_borne_out(misfit, misfits->proved_marks, separator))
            g_array_remove_index(misfits->list, i);
    }
}

gboolean veil_misfits_check_doubts(const VeilMisfits *misfits, VeilError code, GError **error)
{
    for (guint i = 0; i < misfits->list->len; i++) {
        const VeilMisfit *misfit = &g_array_index(misfits->list, VeilMisfit, i);
        if (misfit->kind != VEIL_MISFIT_MARK && misfit->kind != VEIL_MISFIT_ORDER)
            continue;
        g_autofree char *doubt = veil_misfit_describe(misfit, TRUE);
        return veil_fail(error, code, "%s", doubt);
    }
    return TRUE;
}

char *veil_misfit_describe(const VeilMisfit *misfit, gboolean may_quote)
{
    const VeilNumberText count = veil_number_show_count(misfit->count);
    const char *consequence = _(consequences[misfit->kind]);
    if (!may_quote)
        /* Translators: the last %s is a sentence such as "Such a value is clamped to its range." */
        return g_strdup_printf(ngettext("In “%s”, %s cell does not fit the ranges. %s",
                                        "In “%s”, %s cells do not fit the ranges. %s",
                                        misfit->count),
                               misfit->column, count.text, consequence);
    /* Translators: the last %s is a sentence such as "Such a value is clamped to its range." */
    return g_strdup_printf(
        ngettext("In “%s”, %s cell does not fit the ranges: “%s” on line %u. %s",
                 "In “%s”, %s cells do not fit the ranges, first “%s” on line %u. %s",
                 misfit->count),
        misfit->column, count.text, misfit->first, misfit->line, consequence);
}

void veil_misfits_warn(const VeilMisfits *misfits, GPtrArray *warnings)
{
    for (guint i = 0; i < misfits->list->len; i++)
        g_ptr_array_add(warnings,
                        veil_misfit_describe(&g_array_index(misfits->list, VeilMisfit, i), TRUE));
}
