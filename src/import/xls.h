/* Excel's binary workbooks from 1993 to 2003 (BIFF 5 and 8, [MS-XLS]). FreeXL is not used, because
 * it reads every formula as a blank cell. */
#pragma once

#include "import/workbook.h"

/* `encoding` may be NULL. It overrides the code page of a workbook older than Excel 97. */
gboolean veil_xls_read(GBytes *bytes, const char *encoding, VeilWorkbook *book);
