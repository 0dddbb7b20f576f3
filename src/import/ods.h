/* LibreOffice's workbooks (OpenDocument). */
#pragma once

#include "import/package.h"

gboolean veil_ods_read(VeilPackage *package, VeilWorkbook *book);
