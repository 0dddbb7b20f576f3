#include "cohort/misfits.h"

#include "base/i18n.h"
#include "base/number.h"

static const char *const consequences[VEIL_MISFIT_KINDS] = {
    [VEIL_MISFIT_OUTSIDE] = N_("Such a value is clamped to its range."),
    [VEIL_MISFIT_WORD] = N_("What is not a number counts as missing."),
    [VEIL_MISFIT_UNIT] = N_("A number in a unit that the ranges do not declare counts as missing."),
    [VEIL_MISFIT_UNLISTED] = N_("A category that is not listed counts as missing."),
    [VEIL_MISFIT_MARK] = N_("The mark in such a number may be a decimal mark or may separate "
                            "thousands. Give the decimal mark (--decimal . or --decimal ,)."),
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
static VeilMisfitKind classify(const VeilRange *range, const VeilValue *value)
{
    if (value->is_missing)
        return VEIL_MISFIT_KINDS;
    if (range->categories != NULL)
        return value->category < 0 ? VEIL_MISFIT_UNLISTED : VEIL_MISFIT_KINDS;
    if (isnan(value->number))
        return value->has_other_unit ? VEIL_MISFIT_UNIT : VEIL_MISFIT_WORD;
    if (value->number < range->min || value->number > range->max)
        return VEIL_MISFIT_OUTSIDE;
    return value->assumed_mark != 0 ? VEIL_MISFIT_MARK : VEIL_MISFIT_KINDS;
}

void veil_misfits_collect(VeilMisfits *misfits, const VeilValues *values)
{
    const VeilTally *tally = values->tally;
    VeilMisfit found[VEIL_MISFIT_KINDS] = {0};
    for (guint32 i = 0; i < tally->count; i++) {
        const VeilValue *value = &values->of_spellings[i];
        const VeilMisfitKind kind = classify(values->range, value);
        if (values->range->categories == NULL)
            misfits->proved_marks |= value->proved_mark;
        if (kind == VEIL_MISFIT_KINDS)
            continue;
        if (found[kind].first == NULL)
            found[kind] = (VeilMisfit){
                .kind = kind,
                .column = g_strdup(tally->table->columns[tally->column].name),
                .first = veil_cell_abridge(value->spelling->text),
                .line = veil_tally_line(tally, value->spelling),
            };
        found[kind].count += value->spelling->count;
        found[kind].assumed_marks |= value->assumed_mark;
    }
    for (guint kind = 0; kind < VEIL_MISFIT_KINDS; kind++)
        if (found[kind].first != NULL)
            g_array_append_val(misfits->list, found[kind]);
}

/* With nothing to show otherwise, a point is taken on trust, though not between semicolons. */
void veil_misfits_finish(VeilMisfits *misfits, char separator)
{
    for (guint i = misfits->list->len; i-- > 0;) {
        const VeilMisfit *misfit = &g_array_index(misfits->list, VeilMisfit, i);
        if (misfit->kind != VEIL_MISFIT_MARK)
            continue;
        const gboolean is_trusted =
            misfits->proved_marks == 0 && separator != ';' && strchr(misfit->first, ',') == NULL;
        if (misfit->assumed_marks == (is_trusted ? VEIL_DECIMAL_POINT : misfits->proved_marks))
            g_array_remove_index(misfits->list, i);
    }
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
