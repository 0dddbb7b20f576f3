#include "base/settings.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>

#define FIELD(Type, setting, values) G_STRUCT_MEMBER(Type, values, (setting)->offset)

static gboolean holds_choices(const VeilSetting *setting)
{
    return setting->type == VEIL_SETTING_CHOICE || setting->type == VEIL_SETTING_CHOICE_LIST;
}

static gboolean holds_counts(const VeilSetting *setting)
{
    return setting->type == VEIL_SETTING_COUNT || setting->type == VEIL_SETTING_COUNT_LIST;
}

char *veil_setting_list_choices(const VeilSetting *setting)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; setting->choice(i) != NULL; i++)
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", setting->choice(i));
    return g_string_free(list, FALSE);
}

static char *describe_range(const VeilSetting *setting)
{
    const VeilNumberText min = veil_number_print(setting->min);
    const VeilNumberText max = veil_number_print(setting->max);
    if (holds_counts(setting))
        return g_strdup_printf(_("a whole number from %s to %s"), min.text, max.text);
    if ((setting->flags & VEIL_SETTING_ABOVE_MIN) && (setting->flags & VEIL_SETTING_BELOW_MAX))
        return g_strdup_printf(_("a number above %s and below %s"), min.text, max.text);
    if (setting->flags & VEIL_SETTING_ABOVE_MIN)
        return g_strdup_printf(_("a number above %s and at most %s"), min.text, max.text);
    if (setting->flags & VEIL_SETTING_BELOW_MAX)
        return g_strdup_printf(_("a number of at least %s and below %s"), min.text, max.text);
    return g_strdup_printf(_("a number from %s to %s"), min.text, max.text);
}

static gboolean refuse(const VeilSetting *setting, const char *text, const char *allowed,
                       GError **error)
{
    return veil_fail(error, VEIL_ERROR_SETTING, _("“%s” is not a possible value of %s. Give %s."),
                     text, setting->name, allowed);
}

static gboolean is_in_range(const VeilSetting *setting, double value)
{
    if (value < setting->min || (value == setting->min && setting->flags & VEIL_SETTING_ABOVE_MIN))
        return FALSE;
    if (value > setting->max || (value == setting->max && setting->flags & VEIL_SETTING_BELOW_MAX))
        return FALSE;
    return !holds_counts(setting) || value == floor(value);
}

static gboolean parse_choice(const VeilSetting *setting, const char *text, double *index,
                             GError **error)
{
    for (guint i = 0; setting->choice(i) != NULL; i++) {
        if (g_ascii_strcasecmp(text, setting->choice(i)) == 0) {
            *index = i;
            return TRUE;
        }
    }
    g_autofree char *choices = veil_setting_list_choices(setting);
    g_autofree char *allowed = g_strdup_printf(_("one of: %s"), choices);
    return refuse(setting, text, allowed, error);
}

/* A number, a count or a choice's index. */
static gboolean parse_item(const VeilSetting *setting, const char *padded, double *value,
                           GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(padded));
    if (holds_choices(setting))
        return parse_choice(setting, text, value, error);

    const gboolean may_be_infinite = (setting->flags & VEIL_SETTING_INFINITE) != 0;
    if (may_be_infinite && (g_ascii_strcasecmp(text, "inf") == 0 || g_str_equal(text, "∞"))) {
        *value = INFINITY;
        return TRUE;
    }
    if (veil_number_parse(text, value) && is_in_range(setting, *value))
        return TRUE;
    g_autofree char *range = describe_range(setting);
    g_autofree char *range_or_infinity = g_strdup_printf(_("%s, or inf"), range);
    return refuse(setting, text, may_be_infinite ? range_or_infinity : range, error);
}

static gboolean list_contains(const VeilNumberList *list, double value)
{
    for (guint i = 0; i < list->count; i++)
        if (list->values[i] == value)
            return TRUE;
    return FALSE;
}

static gboolean parse_list(const VeilSetting *setting, const char *text, VeilNumberList *field,
                           GError **error)
{
    g_auto(GStrv) items = g_strsplit(text[0] != '\0' ? text : " ", ",", -1);
    if (g_strv_length(items) > VEIL_MAX_LIST)
        return veil_fail(error, VEIL_ERROR_SETTING, _("Give at most %d values of %s."),
                         VEIL_MAX_LIST, setting->name);
    VeilNumberList list = {0};
    for (char **item = items; *item != NULL; item++) {
        double value = 0;
        if (!parse_item(setting, *item, &value, error))
            return FALSE;
        if (!(setting->flags & VEIL_SETTING_DISTINCT) || !list_contains(&list, value))
            list.values[list.count++] = value;
    }
    *field = list;
    return TRUE;
}

static void append_text(GStrv *texts, const char *text)
{
    const guint count = *texts != NULL ? g_strv_length(*texts) : 0;
    *texts = g_renew(char *, *texts, count + 2);
    (*texts)[count] = g_strdup(text);
    (*texts)[count + 1] = NULL;
}

gboolean veil_setting_parse(const VeilSetting *setting, gpointer values, const char *text,
                            GError **error)
{
    double value = 0;
    switch (setting->type) {
    case VEIL_SETTING_FLAG:
        if (!g_str_equal(text, "true") && !g_str_equal(text, "false"))
            return refuse(setting, text, _("true or false"), error);
        FIELD(gboolean, setting, values) = g_str_equal(text, "true");
        return TRUE;
    case VEIL_SETTING_SEED: {
        guint64 seed = 0;
        if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &seed, NULL))
            return refuse(setting, text, _("a whole number, 0 or more"), error);
        FIELD(guint64, setting, values) = seed;
        return TRUE;
    }
    case VEIL_SETTING_COUNT:
    case VEIL_SETTING_CHOICE:
    case VEIL_SETTING_NUMBER:
        if (!parse_item(setting, text, &value, error))
            return FALSE;
        if (setting->type == VEIL_SETTING_NUMBER)
            FIELD(double, setting, values) = value;
        else
            FIELD(guint, setting, values) = (guint)value;
        return TRUE;
    case VEIL_SETTING_COUNT_LIST:
    case VEIL_SETTING_NUMBER_LIST:
    case VEIL_SETTING_CHOICE_LIST:
        return parse_list(setting, text, &FIELD(VeilNumberList, setting, values), error);
    case VEIL_SETTING_TEXT: {
        char *copy = g_strdup(text);
        g_free(FIELD(char *, setting, values));
        FIELD(char *, setting, values) = copy;
        return TRUE;
    }
    case VEIL_SETTING_TEXTS:
        append_text(&FIELD(GStrv, setting, values), text);
        return TRUE;
    }
    g_assert_not_reached();
}

static void append_item(const VeilSetting *setting, double value, GString *text)
{
    const VeilNumberText number = veil_number_print(value);
    if (text->len > 0)
        g_string_append_c(text, ',');
    g_string_append(text, holds_choices(setting) ? setting->choice((guint)value) : number.text);
}

GStrv veil_setting_print(const VeilSetting *setting, gconstpointer values)
{
    g_autoptr(GString) text = g_string_new(NULL);
    GStrv texts = g_new0(char *, 1);
    switch (setting->type) {
    case VEIL_SETTING_FLAG:
        g_string_append(text, FIELD(const gboolean, setting, values) ? "true" : "");
        break;
    case VEIL_SETTING_SEED:
        g_string_printf(text, "%" G_GUINT64_FORMAT, FIELD(const guint64, setting, values));
        break;
    case VEIL_SETTING_COUNT:
    case VEIL_SETTING_CHOICE:
        if (FIELD(const guint, setting, values) != VEIL_UNSET)
            append_item(setting, FIELD(const guint, setting, values), text);
        break;
    case VEIL_SETTING_NUMBER:
        if (!isnan(FIELD(const double, setting, values)))
            append_item(setting, FIELD(const double, setting, values), text);
        break;
    case VEIL_SETTING_COUNT_LIST:
    case VEIL_SETTING_NUMBER_LIST:
    case VEIL_SETTING_CHOICE_LIST: {
        const VeilNumberList *list = &FIELD(const VeilNumberList, setting, values);
        for (guint i = 0; i < list->count; i++)
            append_item(setting, list->values[i], text);
        break;
    }
    case VEIL_SETTING_TEXT:
        if (FIELD(char *const, setting, values) != NULL)
            append_text(&texts, FIELD(char *const, setting, values));
        break;
    case VEIL_SETTING_TEXTS:
        for (GStrv item = FIELD(const GStrv, setting, values); item != NULL && *item; item++)
            append_text(&texts, *item);
        break;
    }
    if (text->len > 0)
        append_text(&texts, text->str);
    return texts;
}

static void set_unset(const VeilSetting *setting, gpointer values)
{
    switch (setting->type) {
    case VEIL_SETTING_FLAG:
        FIELD(gboolean, setting, values) = FALSE;
        break;
    case VEIL_SETTING_SEED:
        FIELD(guint64, setting, values) = 0;
        break;
    case VEIL_SETTING_COUNT:
    case VEIL_SETTING_CHOICE:
        FIELD(guint, setting, values) = VEIL_UNSET;
        break;
    case VEIL_SETTING_NUMBER:
        FIELD(double, setting, values) = NAN;
        break;
    case VEIL_SETTING_COUNT_LIST:
    case VEIL_SETTING_NUMBER_LIST:
    case VEIL_SETTING_CHOICE_LIST:
        FIELD(VeilNumberList, setting, values) = (VeilNumberList){0};
        break;
    case VEIL_SETTING_TEXT:
        FIELD(char *, setting, values) = NULL;
        break;
    case VEIL_SETTING_TEXTS:
        FIELD(GStrv, setting, values) = NULL;
        break;
    }
}

static void set_default(const VeilSetting *setting, gpointer values)
{
    set_unset(setting, values);
    if (setting->fallback != NULL && !veil_setting_parse(setting, values, setting->fallback, NULL))
        g_error("The default of %s is out of its own range", setting->name);
}

static void free_field(const VeilSetting *setting, gpointer values)
{
    if (setting->type == VEIL_SETTING_TEXT)
        g_clear_pointer(&FIELD(char *, setting, values), g_free);
    else if (setting->type == VEIL_SETTING_TEXTS)
        g_clear_pointer(&FIELD(GStrv, setting, values), g_strfreev);
}

void veil_setting_reset(const VeilSetting *setting, gpointer values)
{
    free_field(setting, values);
    set_default(setting, values);
}

void veil_settings_init(const VeilSetting *table, gpointer values)
{
    for (const VeilSetting *setting = table; setting->name != NULL; setting++)
        set_default(setting, values);
}

void veil_settings_clear(const VeilSetting *table, gpointer values)
{
    for (const VeilSetting *setting = table; setting->name != NULL; setting++)
        free_field(setting, values);
}

void veil_settings_copy(const VeilSetting *table, gconstpointer from, gpointer into)
{
    for (const VeilSetting *setting = table; setting->name != NULL; setting++) {
        g_auto(GStrv) texts = veil_setting_print(setting, from);
        set_unset(setting, into);
        for (char **text = texts; *text != NULL; text++)
            if (!veil_setting_parse(setting, into, *text, NULL))
                g_error("%s was given the impossible value %s", setting->name, *text);
    }
}

gboolean veil_settings_equal(const VeilSetting *table, gconstpointer a, gconstpointer b)
{
    for (const VeilSetting *setting = table; setting->name != NULL; setting++) {
        g_auto(GStrv) first = veil_setting_print(setting, a);
        g_auto(GStrv) second = veil_setting_print(setting, b);
        if (!g_strv_equal((const char *const *)first, (const char *const *)second))
            return FALSE;
    }
    return TRUE;
}

const VeilSetting *veil_settings_find(const VeilSetting *table, const char *name)
{
    for (const VeilSetting *setting = table; setting->name != NULL; setting++)
        if (g_str_equal(setting->name, name))
            return setting;
    return NULL;
}

void veil_settings_append_options(const VeilSetting *table, gconstpointer values, GString *command)
{
    for (const VeilSetting *setting = table; setting->name != NULL; setting++) {
        g_auto(GStrv) texts = veil_setting_print(setting, values);
        for (char **text = texts; *text != NULL; text++) {
            if (g_strcmp0(*text, setting->fallback) == 0)
                continue;
            g_string_append_printf(command, " --%s", setting->name);
            if (setting->type != VEIL_SETTING_FLAG)
                veil_command_append(command, *text);
        }
    }
}
