/* A graph file as a table: a row for each node, a column for each of their attributes, and the
 * edges beside them. */
#pragma once

#include "table/table.h"

/* A graph that Graphveil wrote says how it was made, in attributes of the graph as a whole. */
#define VEIL_GRAPH_FILE_FACT_PREFIX "graphveil."
#define VEIL_GRAPH_FILE_VERSION 1

/* Gives `table` its `graph_file`, its rows and its columns' names, and returns its grid. `format`
 * is from veil_graph_text_find_format(). */
VeilGrid *veil_graph_file_read(VeilTable *table, GBytes *text, const char *format, VeilJob *job,
                               GError **error);
