/* For the welcome page: work that a crash left unsaved, and recent projects. Whenever it comes on
 * the screen it looks for both again.
 *
 * It activates "win.open-path" and "win.recover". The first row's widgets are named "recover",
 * "discard_recovered", "recent" and "forget_recent". */
#pragma once

#include <adwaita.h>

#define VEIL_TYPE_EARLIER_WORK (veil_earlier_work_get_type())
G_DECLARE_FINAL_TYPE(VeilEarlierWork, veil_earlier_work, VEIL, EARLIER_WORK, GtkBox)
