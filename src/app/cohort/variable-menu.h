/* Sets up a searchable drop-down for choosing one of an explorer's variables. */
#pragma once

#include "app/cohort/explorer.h"

void veil_variable_menu_set_up(GtkDropDown *menu);

/* Offers the variables with these guint numbers. VEIL_UNSET stands for the patients' names. */
void veil_variable_menu_fill(GtkDropDown *menu, VeilExplorer *explorer, const GArray *numbers);

const char *veil_variable_menu_title(VeilExplorer *explorer, guint number);

/* Where `number` is among `numbers`; 0 if it is not. */
guint veil_variable_menu_find(const GArray *numbers, guint number);
