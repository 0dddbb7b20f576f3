/* The reader of each format. Text is UTF-8. */
#pragma once

#include "import/package.h"

gboolean veil_arff_is_arff(GBytes *text);
VeilGrid *veil_arff_read(GBytes *text, const char *name, VeilJob *job, GError **error);

gboolean veil_html_has_table(GBytes *text);

/* Each table becomes a sheet. */
gboolean veil_html_read(GBytes *text, VeilWorkbook *book);

gboolean veil_ods_read(VeilPackage *package, VeilWorkbook *book);

/* `encoding` may be NULL. It overrides the code page of a workbook older than Excel 97. */
gboolean veil_xls_read(GBytes *bytes, const char *encoding, VeilWorkbook *book);

gboolean veil_xlsx_read(VeilPackage *package, VeilWorkbook *book);

gboolean veil_readstat_recognises(GBytes *bytes);

/* A row's line is its number among the observations. Records the format and the encoding in the
 * table. */
VeilGrid *veil_readstat_read(GBytes *bytes, VeilTable *table, GPtrArray *notes, VeilJob *job,
                             GError **error);
