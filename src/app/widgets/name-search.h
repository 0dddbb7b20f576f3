#pragma once

#include <glib.h>

/* Whether a search finds a column's name, in any case. A search is a part of one name, or several
 * whole names, as pasted from a protocol. An empty one finds all. */
gboolean veil_search_finds_name(const char *search, const char *name);
