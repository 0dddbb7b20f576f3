/* Excel's workbooks since 2007 (Office Open XML). */
#pragma once

#include "import/package.h"

gboolean veil_xlsx_read(VeilPackage *package, VeilWorkbook *book);
