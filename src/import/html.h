/* Web pages that hold tables, which many record systems save under the suffix of Excel. */
#pragma once

#include "import/workbook.h"

/* `text` is UTF-8. */
gboolean veil_html_has_table(GBytes *text);

/* Each table becomes a sheet. */
gboolean veil_html_read(GBytes *text, VeilWorkbook *book);
