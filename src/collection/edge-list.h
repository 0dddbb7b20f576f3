/* The lines of an edge list, for collections and cohorts alike. */
#pragma once

#include <glib.h>

#define VEIL_BLANKS ' ' /* as a separator: any run of spaces and tabs */

/* The separator that this line shows for certain, or 0. */
char veil_edge_list_find_separator(const char *line);

/* Cuts the next cell off `*rest`, without its quotes. NULL if a quote is not closed. */
char *veil_edge_list_take_cell(char **rest, char separator);

/* Whether `cell` heads a column of ends, as "source" and "to" do. */
gboolean veil_edge_list_is_heading(const char *cell);
