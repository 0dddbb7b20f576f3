#include "io/xml.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

enum {
    MAX_DEPTH = 200,
    /* Of a text or a tag. A cell of Excel holds 32,767 characters. */
    MAX_TEXT_SIZE = 1 << 20,
    MAX_REPLACED_SIZE = 1 << 16,
    /* libxml2 gives five pointers for an attribute. */
    ATTRIBUTE_NAME = 0,
    ATTRIBUTE_VALUE = 3,
    ATTRIBUTE_END = 4,
    ATTRIBUTE_FIELDS = 5,
};

struct VeilXml {
    const VeilXmlReader *reader;
    gpointer data;
    xmlParserCtxt *context;
    GString *value;
    guint depth;
    size_t unheard_size; /* bytes fed since libxml2 last told of a tag or a text */
    gboolean has_failed;
};

const char *veil_element_text(const VeilElement *element, const char *name)
{
    for (size_t i = 0; i < (size_t)element->attribute_count; i++) {
        const char **fields = (const char **)element->attributes + i * ATTRIBUTE_FIELDS;
        if (!g_str_equal(fields[ATTRIBUTE_NAME], name))
            continue;
        g_string_truncate(element->value, 0);
        g_string_append_len(element->value, fields[ATTRIBUTE_VALUE],
                            fields[ATTRIBUTE_END] - fields[ATTRIBUTE_VALUE]);
        /* While it substitutes no entities, libxml2 leaves an ampersand so. */
        if (element->value->len <= MAX_REPLACED_SIZE)
            g_string_replace(element->value, "&#38;", "&", 0);
        return element->value->str;
    }
    return NULL;
}

gboolean veil_element_flag(const VeilElement *element, const char *name)
{
    const char *text = veil_element_text(element, name);
    return g_strcmp0(text, "1") == 0 || g_strcmp0(text, "true") == 0;
}

guint32 veil_element_count(const VeilElement *element, const char *name, guint32 fallback)
{
    const char *text = veil_element_text(element, name);
    guint64 count = fallback;
    if (text != NULL && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &count, NULL))
        return G_MAXINT32;
    return count;
}

static void stop(VeilXml *parser)
{
    parser->has_failed = TRUE;
    xmlStopParser(parser->context);
}

static void on_start(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                     G_GNUC_UNUSED const xmlChar *uri, G_GNUC_UNUSED int namespace_count,
                     G_GNUC_UNUSED const xmlChar **namespaces, int attribute_count,
                     G_GNUC_UNUSED int defaulted_count, const xmlChar **attributes)
{
    VeilXml *parser = data;
    const VeilElement element = {(const char *)name, attribute_count, attributes, parser->value};
    parser->unheard_size = 0;
    if (++parser->depth > MAX_DEPTH || !parser->reader->start(&element, parser->data))
        stop(parser);
}

static void on_end(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                   G_GNUC_UNUSED const xmlChar *uri)
{
    VeilXml *parser = data;
    parser->depth--;
    if (parser->reader->end != NULL && !parser->reader->end((const char *)name, parser->data))
        stop(parser);
}

static void on_text(void *data, const xmlChar *text, int length)
{
    VeilXml *parser = data;
    parser->unheard_size = 0;
    GString *kept = parser->reader->text != NULL ? *parser->reader->text : NULL;
    /* Stopping here would free the text under libxml2's feet, so that waits for the chunk's end. */
    if (kept != NULL && kept->len + length > MAX_TEXT_SIZE)
        parser->has_failed = TRUE;
    else if (kept != NULL)
        g_string_append_len(kept, (const char *)text, length);
}

static void on_document_type(void *data, G_GNUC_UNUSED const xmlChar *name,
                             G_GNUC_UNUSED const xmlChar *public_id,
                             G_GNUC_UNUSED const xmlChar *system_id)
{
    stop(data);
}

static xmlEntity *on_entity(void *data, G_GNUC_UNUSED const xmlChar *name)
{
    ((VeilXml *)data)->has_failed = TRUE;
    return NULL;
}

static void ignore_message(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *format, ...)
{
}

void veil_xml_start(void)
{
    static gsize started;
    if (g_once_init_enter(&started)) {
        xmlInitParser();
        g_once_init_leave(&started, 1);
    }
    /* Each thread has its own handler, which would print. */
    xmlSetGenericErrorFunc(NULL, ignore_message);
}

VeilXml *veil_xml_new(VeilXmlSource source, const VeilXmlReader *reader, gpointer data)
{
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .getEntity = on_entity,
        .internalSubset = source == VEIL_XML_PART ? on_document_type : NULL,
    };
    veil_xml_start();
    VeilXml *parser = g_new(VeilXml, 1);
    *parser = (VeilXml){.reader = reader, .data = data, .value = g_string_new(NULL)};
    parser->context = xmlCreatePushParserCtxt(&handler, parser, NULL, 0, NULL);
    if (parser->context == NULL)
        g_error("libxml2 is out of memory");
    xmlCtxtUseOptions(parser->context, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                           (source == VEIL_XML_TEXT ? XML_PARSE_IGNORE_ENC : 0));
    return parser;
}

void veil_xml_free(VeilXml *parser)
{
    xmlFreeDoc(parser->context->myDoc); /* where libxml2 keeps declared entities */
    xmlFreeParserCtxt(parser->context);
    g_string_free(parser->value, TRUE);
    g_free(parser);
}

gboolean veil_xml_feed(VeilXml *parser, const char *chunk, size_t size)
{
    /* The time for a tag grows with the square of its attributes, so an endless one is refused. */
    parser->unheard_size += size;
    if (xmlParseChunk(parser->context, chunk, (int)size, size == 0) != XML_ERR_OK ||
        parser->has_failed)
        return FALSE;
    return size > 0 ? parser->unheard_size <= MAX_TEXT_SIZE : parser->depth == 0;
}

guint veil_xml_get_line(const VeilXml *parser)
{
    return xmlSAX2GetLineNumber(parser->context);
}
