/* A zip archive of XML parts, as xlsx and ods workbooks are. A part is parsed as it is unpacked,
 * and is never held whole. Failures go to the workbook. */
#pragma once

#include "import/workbook.h"

typedef struct VeilPackage VeilPackage;

/* A start tag. Names come without their prefix, so strict and transitional OOXML read alike. */
typedef struct {
    const char *name;
    int attribute_count;
    const unsigned char **attributes;
    GString *value;
} VeilElement;

/* The value lasts until the next call for any attribute. NULL if there is none. */
const char *veil_element_text(const VeilElement *element, const char *name);
gboolean veil_element_flag(const VeilElement *element, const char *name);
/* `fallback` if there is none. One that is too large, or no number, gives G_MAXINT32. */
guint32 veil_element_count(const VeilElement *element, const char *name, guint32 fallback);

/* A callback returns FALSE to stop; the workbook counts as damaged unless it says otherwise. */
typedef struct {
    gboolean (*start)(const VeilElement *element, gpointer data);
    gboolean (*end)(const char *name, gpointer data); /* or NULL */
    GString **text; /* or NULL. While it points to a string, character data is added to that */
} VeilPartReader;

gboolean veil_package_is_zip(GBytes *bytes);

/* `bytes` must outlive the package. */
VeilPackage *veil_package_open(GBytes *bytes, VeilWorkbook *book);
void veil_package_free(VeilPackage *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilPackage, veil_package_free)

gboolean veil_package_has(VeilPackage *package, const char *part);

/* Refuses a part with a document type, so no entity is ever expanded or fetched. */
gboolean veil_package_read(VeilPackage *package, const char *part, const VeilPartReader *reader,
                           gpointer data);

/* Makes libxml2 safe for several threads. */
void veil_xml_start(void);
