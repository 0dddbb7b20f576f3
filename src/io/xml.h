/* XML, parsed by libxml2 as it arrives. Nothing is fetched, and an entity other than XML's own five
 * is refused. */
#pragma once

#include <glib.h>

typedef struct VeilXml VeilXml;

typedef enum {
    VEIL_XML_PART, /* of a workbook: in the encoding that it declares, and with no document type */
    VEIL_XML_TEXT, /* from io/decode.h, which has already obeyed the declaration */
} VeilXmlSource;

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

/* A callback returns FALSE to stop. */
typedef struct {
    gboolean (*start)(const VeilElement *element, gpointer data);
    gboolean (*end)(const char *name, gpointer data); /* or NULL */
    GString **text; /* or NULL. While it points to a string, character data is added to that */
} VeilXmlReader;

VeilXml *veil_xml_new(VeilXmlSource source, const VeilXmlReader *reader, gpointer data);
void veil_xml_free(VeilXml *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilXml, veil_xml_free)

/* A `size` of 0 ends the document. FALSE if it is damaged, or a callback stopped. */
gboolean veil_xml_feed(VeilXml *parser, const char *chunk, size_t size);
guint veil_xml_get_line(const VeilXml *parser);

/* Makes libxml2 safe for several threads. */
void veil_xml_start(void);
