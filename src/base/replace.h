/* What an output may replace: never an input, a write-protected file or a file of another kind.
 *
 * A kind of file is known by how it starts. A "start" is a regular expression for that, on bytes,
 * in which a dot also matches a line break. Join several with "|". */
#pragma once

#include <glib.h>

#define VEIL_JSON_START(format) "[^{]{0,8}\\{.*\"format\"\\s*:\\s*\"" format "\""
#define VEIL_SQLITE_START(application) "SQLite format 3\\x00.{52}" application
#define VEIL_CSV_CELL "(?:(?:\"[^\"]*+\")++|[^,\\n]*+)"

#define VEIL_NO_START "(?!)"
#define VEIL_PROJECT_START VEIL_SQLITE_START("Veil")
#define VEIL_LEDGER_START VEIL_SQLITE_START("GVLG")
#define VEIL_MODEL_START VEIL_JSON_START("graphveil-model")
#define VEIL_STAND_IN_CARD_START VEIL_JSON_START("graphveil-stand-in")
#define VEIL_RECIPE_START VEIL_JSON_START("graphveil-recipe")
#define VEIL_STATISTICS_START "graphveil-statistics "
#define VEIL_LESSON_START "[^<]{0,8}(?:<[?!].*)?<lesson[\\s>]"
#define VEIL_PDF_START "%PDF-"
#define VEIL_PICTURE_START "\\x89PNG|<\\?xml[^>]*>\\s*<svg|" VEIL_PDF_START
#define VEIL_OWN_GRAPHML_START "<\\?xml[^>]*>\\n<graphml xmlns=\"[^\"]*\">\\n  "
#define VEIL_STAND_IN_GRAPHML_START VEIL_OWN_GRAPHML_START "<!-- THESE PATIENTS ARE MADE UP"
#define VEIL_PREDICTIONS_START                                                                     \
    "row,(?:" VEIL_CSV_CELL ",)?prediction(?:,(?=\"?probability_)" VEIL_CSV_CELL ")+\\n"
/* A ranges file of names alone. One that has been filled in is somebody's work. */
#define VEIL_TEMPLATE_START "column,[a-z,]*\\n(?:" VEIL_CSV_CELL ",*+\\n)*+" VEIL_CSV_CELL ",*\\z"

/* Call it before the work. It passes a new or empty file, a pipe or a device, and a file that has
 * `own_start`. With NULL for that, the user has agreed to replace the file, and of all kinds only
 * projects and ledgers are kept. `inputs` ends in NULL, and is compared through links. */
gboolean veil_check_replaceable(const char *path, const char *own_start, const char *const *inputs,
                                GError **error);
