#include "table/rules.h"

#include "base/error.h"
#include "base/i18n.h"

static gboolean parse_decimal(const char *text, VeilDecimal *marks, GError **error)
{
    if (text == NULL)
        *marks = VEIL_DECIMAL_EITHER;
    else if (g_str_equal(text, ".") || g_str_equal(text, "point"))
        *marks = VEIL_DECIMAL_POINT;
    else if (g_str_equal(text, ",") || g_str_equal(text, "comma"))
        *marks = VEIL_DECIMAL_COMMA;
    else
        return veil_fail(error, VEIL_ERROR_SETTING, _("The decimal mark must be “.” or “,”."));
    return TRUE;
}

static void add_codes(VeilColumnRules *rules, const char *list)
{
    g_auto(GStrv) codes = g_strsplit(list, ",", -1);
    if (rules->missing == NULL)
        rules->missing = g_ptr_array_new_with_free_func(g_free);
    for (char **code = codes; *code != NULL; code++)
        g_ptr_array_add(rules->missing, g_strdup(g_strstrip(*code)));
}

static gboolean apply_missing(const VeilRules *rules, const VeilTable *table, const char *setting,
                              GError **error)
{
    g_autofree char *text = g_utf8_make_valid(setting, -1);
    char *equals = strrchr(text, '=');
    if (equals == NULL) {
        for (guint32 i = 0; i < table->column_count; i++)
            add_codes(&rules->of_columns[i], text);
        return TRUE;
    }
    *equals = '\0';
    guint32 column = 0;
    if (!veil_table_find_column(table, text, &column, error))
        return FALSE;
    add_codes(&rules->of_columns[column], equals + 1);
    return TRUE;
}

static gboolean apply_type(const VeilRules *rules, const VeilTable *table, const char *setting,
                           GError **error)
{
    g_autofree char *text = g_utf8_make_valid(setting, -1);
    char *equals = strrchr(text, '=');
    for (guint type = 0; equals != NULL && veil_column_type_name(type) != NULL; type++) {
        if (g_ascii_strcasecmp(g_strstrip(equals + 1), veil_column_type_name(type)) != 0)
            continue;
        *equals = '\0';
        guint32 column = 0;
        if (!veil_table_find_column(table, text, &column, error))
            return FALSE;
        rules->of_columns[column].type = type;
        return TRUE;
    }
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("“%s” does not give a column’s type. Write COLUMN=number, COLUMN=category "
                       "or COLUMN=text."),
                     text);
}

gboolean veil_rules_init(VeilRules *rules, const VeilTable *table, GError **error)
{
    *rules = (VeilRules){table->column_count, g_new0(VeilColumnRules, table->column_count)};
    const VeilTableSettings *settings = &table->settings;
    VeilDecimal marks = VEIL_DECIMAL_EITHER;
    if (!parse_decimal(settings->decimal, &marks, error))
        return FALSE;
    for (guint32 i = 0; i < table->column_count; i++)
        rules->of_columns[i] = (VeilColumnRules){.type = VEIL_UNSET, .marks = marks};
    for (guint32 i = 0; table->stated_types != NULL && i < table->column_count; i++)
        rules->of_columns[i].type = g_array_index(table->stated_types, guint, i);
    for (char **setting = settings->missing; setting != NULL && *setting != NULL; setting++)
        if (!apply_missing(rules, table, *setting, error))
            return FALSE;
    for (char **setting = settings->types; setting != NULL && *setting != NULL; setting++)
        if (!apply_type(rules, table, *setting, error))
            return FALSE;
    return TRUE;
}

void veil_rules_clear(VeilRules *rules)
{
    for (guint32 i = 0; i < rules->count; i++)
        g_clear_pointer(&rules->of_columns[i].missing, g_ptr_array_unref);
    g_free(rules->of_columns);
}
