#include "validate/outcomes.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "ranges/values.h"

const VeilSetting veil_validation_settings[] = {
    {.name = "label",
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(VeilValidationSettings, label),
     .placeholder = "COLUMN",
     .help = N_("The outcome, if the table has another name for it")},
    {.name = "match-class",
     .type = VEIL_SETTING_TEXTS,
     .offset = offsetof(VeilValidationSettings, class_matches),
     .placeholder = "CLASS=VALUE",
     .help = N_("Read a value of the table’s outcome as one of the model’s classes")},
    {.name = "positive",
     .type = VEIL_SETTING_TEXT,
     .offset = offsetof(VeilValidationSettings, positive),
     .placeholder = "CLASS",
     .help = N_("The class to look for (default: the model’s positive class, or else its last)")},
    {0},
};

static void clear_value(gpointer value)
{
    g_free(((VeilOutcomeValue *)value)->text);
}

void veil_outcomes_free(VeilOutcomes *outcomes)
{
    if (outcomes == NULL)
        return;
    g_free(outcomes->column);
    g_array_unref(outcomes->values);
    g_free(outcomes->labels);
    g_free(outcomes);
}

static gboolean find_column(const VeilPredictions *predictions, const char *label, guint32 *column,
                            GError **error)
{
    const VeilMatching *matching = predictions->matching;
    const VeilTable *table = predictions->table;
    const guint outcome = veil_matching_outcome_place(matching);
    *column = matching->columns[outcome];
    if (label != NULL && !veil_table_find_column(table, label, column, error))
        return FALSE;
    if (*column == VEIL_UNSET)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("“%s” lacks the outcome “%s”, so there is nothing to compare the "
                           "predictions with. Add it, or name the column that holds it (--label)."),
                         table->name, predictions->model->outcome);
    for (guint place = 0; place < outcome; place++)
        if (matching->columns[place] == *column)
            return veil_fail(error, VEIL_ERROR_SETTING,
                             _("The model predicts from “%s”, so that column cannot be the outcome "
                               "too. Choose another."),
                             table->columns[*column].name);
    return TRUE;
}

/* The same for values that differ only in case and spacing, and for 1 and 1.0. */
static char *make_key(const char *text)
{
    char *key = g_strstrip(veil_cell_fold(text));
    double number = 0;
    if (!veil_number_parse(key, &number))
        return key;
    g_free(key);
    return g_strdup(veil_number_print(number).text);
}

/* From a value's key to its class, counted from 1. */
static GHashTable *parse_class_matches(const VeilReleased *model, char *const *matches,
                                       GError **error)
{
    const char *const *classes = (const char *const *)model->class_names;
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; matches != NULL && *matches != NULL; matches++) {
        const char *value = NULL;
        const guint label = veil_match_split(*matches, classes, &value);
        if (label == VEIL_UNSET) {
            g_autofree char *text = g_utf8_make_valid(*matches, -1);
            g_autofree char *known = veil_quote_names(classes);
            return veil_fail_null(error, VEIL_ERROR_SETTING,
                                  _("“%s” does not match a class. Write CLASS=VALUE, starting with "
                                    "one of the model’s: %s."),
                                  text, known);
        }
        g_hash_table_insert(labels, make_key(value), GUINT_TO_POINTER(label + 1));
    }
    return g_steal_pointer(&labels);
}

static guint find_class(const VeilCellValue *value, GHashTable *matched)
{
    g_auto(GStrv) names = veil_spelling_list_names(value->spelling);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *key = make_key(*name);
        if (g_hash_table_contains(matched, key))
            return GPOINTER_TO_UINT(g_hash_table_lookup(matched, key)) - 1;
    }
    return value->category >= 0 ? (guint)value->category : VEIL_UNSET;
}

static VeilOutcomes *collect(const VeilColumnValues *values, GHashTable *matched)
{
    const VeilTally *tally = values->tally;
    VeilOutcomes *outcomes = g_new(VeilOutcomes, 1);
    *outcomes = (VeilOutcomes){.column = g_strdup(values->range->column),
                               .values = g_array_new(FALSE, FALSE, sizeof(VeilOutcomeValue)),
                               .labels = g_new(guint, tally->table->row_count)};
    g_array_set_clear_func(outcomes->values, clear_value);
    g_autofree guint *of_spellings = g_new0(guint, tally->count);
    for (guint32 i = 0; i < tally->count; i++) {
        const VeilSpelling *spelling = &tally->spellings[i];
        const guint label = of_spellings[i] = find_class(&values->of_spellings[i], matched);
        if (label == VEIL_UNSET && values->of_spellings[i].is_missing) {
            outcomes->missing_rows += spelling->count;
            continue;
        }
        outcomes->unknown_rows += label == VEIL_UNSET ? spelling->count : 0;
        const VeilOutcomeValue value = {g_strdup(spelling->text), label, spelling->count};
        g_array_append_val(outcomes->values, value);
    }
    for (guint32 row = 0; row < tally->table->row_count; row++)
        outcomes->labels[row] = of_spellings[tally->of_rows[row]];
    return outcomes;
}

VeilOutcomes *veil_outcomes_read(const VeilPredictions *predictions,
                                 const VeilValidationSettings *settings, VeilJob *job,
                                 GError **error)
{
    const VeilTable *table = predictions->table;
    guint32 column = 0;
    if (!find_column(predictions, settings->label, &column, error))
        return NULL;
    const VeilRange classes = {.column = table->columns[column].name,
                               .type = VEIL_COLUMN_CATEGORY,
                               .categories = predictions->model->class_names};
    g_autoptr(VeilRanges) ranges = veil_ranges_new(_("the model"));
    g_autoptr(GHashTable) matched =
        parse_class_matches(predictions->model, settings->class_matches, error);
    g_auto(VeilRules) rules = {0};
    if (matched == NULL || !veil_ranges_add_known(ranges, &classes, error) ||
        !veil_rules_init(&rules, table, error))
        return NULL;
    g_autoptr(VeilColumnValues) values =
        veil_values_read(table, &rules, column, veil_ranges_get(ranges, 0), job, error);
    return values != NULL ? collect(values, matched) : NULL;
}

char *veil_outcomes_quote_unknown(const VeilOutcomes *outcomes)
{
    g_autofree const char **names = g_new0(const char *, outcomes->values->len + 1);
    for (guint i = 0, count = 0; i < outcomes->values->len; i++) {
        const VeilOutcomeValue *value = &g_array_index(outcomes->values, VeilOutcomeValue, i);
        if (value->label == VEIL_UNSET)
            names[count++] = value->text;
    }
    return veil_quote_names(names);
}
