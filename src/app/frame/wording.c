#include "app/frame/wording.h"

#include "base/i18n.h"
#include "table/table.h"

enum {
    MAX_SHOWN_WARNINGS = 20
};

char *veil_reword_for_window(const char *message)
{
    g_autoptr(GRegex) aside = g_regex_new(" \\((?:--[a-z]|graphveil-cli )[^)]*\\)", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_autofree char *plain = g_regex_replace_literal(aside, valid, -1, 0, "", 0, NULL);
    GString *text = g_string_new(plain);
    for (const VeilSetting *setting = veil_table_settings; setting->name != NULL; setting++) {
        if (setting->title == NULL)
            continue;
        g_autofree char *option = g_strconcat(" --", setting->name, NULL);
        g_autofree char *field = g_strdup_printf(_("the field “%s”"), _(setting->title));
        g_autofree char *spaced = g_strconcat(" ", field, NULL);
        g_string_replace(text, option, spaced, 0);
    }
    if (strstr(message, "(--per-patient)") != NULL)
        g_string_append_printf(
            text, " %s", _("To do so, open the file again and switch on “One row per patient”."));
    return g_string_free(text, FALSE);
}

char *veil_list_warnings_for_window(char *const *warnings)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; warnings[i] != NULL && i <= MAX_SHOWN_WARNINGS; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "\n" : "",
                               i < MAX_SHOWN_WARNINGS ? warnings[i] : "…");
    return veil_reword_for_window(text->str);
}
