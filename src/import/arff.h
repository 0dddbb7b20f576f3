/* Weka's ARFF: rows of text, dense or sparse, under a preamble that declares the columns. */
#pragma once

#include "table/grid.h"

/* `text` is UTF-8. */
gboolean veil_arff_is_arff(GBytes *text);
VeilGrid *veil_arff_read(GBytes *text, const char *name, VeilJob *job, GError **error);
