/* The glossary, with a search. Its widgets are named "search" and "terms". */
#pragma once

#include <adwaita.h>

#define VEIL_TYPE_GLOSSARY_WINDOW (veil_glossary_window_get_type())
G_DECLARE_FINAL_TYPE(VeilGlossaryWindow, veil_glossary_window, VEIL, GLOSSARY_WINDOW, AdwWindow)

/* Opens it beside `parent`, or raises the one that is open. */
void veil_glossary_window_present(GtkWindow *parent);
