/* One table written out in every format that Graphveil reads. */
#pragma once

#include <glib.h>

/* A column of this name is written as codes with value labels, where the format has those: 1 is
 * "alive", 2 and 5 are "died", and any other number has no label. */
#define VEIL_TEST_CODED_COLUMN "status"

typedef struct {
    const char *const *names;
    const GPtrArray *rows; /* each a GStrv of cells, which may be more or fewer than the names */
    gboolean has_header;
} VeilTestTable;

typedef struct {
    const char *file_name;
    gboolean declares_names; /* so it always has a header, and has no line for it */
    /* Cells go into delimited text as they stand, so a quotation mark in one is left open. */
    GBytes *(*write)(const VeilTestTable *table, const char *file_name);
} VeilTestFormat;

/* Ends with one whose name is NULL. */
extern const VeilTestFormat veil_test_formats[];

/* A zip archive. `parts` holds names and contents by turns, and ends in NULL. */
GBytes *veil_test_pack(const char *const *parts);
