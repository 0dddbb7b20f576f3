/* A zip archive of XML parts, as xlsx and ods workbooks are. A part is parsed as it is unpacked,
 * and is never held whole. Failures go to the workbook. */
#pragma once

#include "import/workbook.h"
#include "io/xml.h"

typedef struct VeilPackage VeilPackage;

gboolean veil_package_is_zip(GBytes *bytes);

/* `bytes` must outlive the package. */
VeilPackage *veil_package_open(GBytes *bytes, VeilWorkbook *book);
void veil_package_free(VeilPackage *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilPackage, veil_package_free)

gboolean veil_package_has(VeilPackage *package, const char *part);

/* If a callback stops, the workbook counts as damaged unless it says otherwise. */
gboolean veil_package_read(VeilPackage *package, const char *part, const VeilXmlReader *reader,
                           gpointer data);
