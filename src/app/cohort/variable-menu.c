#include "app/cohort/variable-menu.h"

#include "app/widgets/name-drop-down.h"
#include "base/i18n.h"

enum {
    BUTTON_CHARACTERS = 16
};

void veil_variable_menu_set_up(GtkDropDown *menu)
{
    veil_drop_down_prepare_for_names_within(menu, BUTTON_CHARACTERS - 3, BUTTON_CHARACTERS);
    gtk_drop_down_set_enable_search(menu, TRUE);
}

const char *veil_variable_menu_title(VeilExplorer *explorer, guint number)
{
    if (number == VEIL_UNSET)
        return _("Patient");
    return number < VEIL_VARIABLE_COUNT ? veil_variable_kind_title(number)
                                        : veil_explorer_get_variable(explorer, number)->name;
}

void veil_variable_menu_fill(GtkDropDown *menu, VeilExplorer *explorer, const GArray *numbers)
{
    g_autofree const char **titles = g_new0(const char *, numbers->len + 1);
    for (guint i = 0; i < numbers->len; i++)
        titles[i] = veil_variable_menu_title(explorer, g_array_index(numbers, guint, i));
    veil_drop_down_set_names(menu, titles);
}

guint veil_variable_menu_find(const GArray *numbers, guint number)
{
    for (guint i = 0; i < numbers->len; i++)
        if (g_array_index(numbers, guint, i) == number)
            return i;
    return 0;
}
