#include "import/package.h"

#include "base/capacity.h"
#include "io/bytes.h"

#include <libxml/parser.h>
#include <zip.h>

enum {
    CHUNK_SIZE = 1 << 16,
    MAX_DEPTH = 200,
    /* A cell of Excel holds 32,767 characters. */
    MAX_TEXT_SIZE = 1 << 20,
    /* libxml2 gives five pointers for an attribute. */
    ATTRIBUTE_NAME = 0,
    ATTRIBUTE_VALUE = 3,
    ATTRIBUTE_END = 4,
    ATTRIBUTE_FIELDS = 5,
};

struct VeilPackage {
    VeilWorkbook *book;
    zip_t *archive;
    GHashTable *parts; /* each one's index, plus 1, by its key */
    guint64 unpacked;  /* by all the parts that were read */
};

typedef struct {
    const VeilPartReader *reader;
    gpointer data;
    xmlParserCtxt *context;
    GString *value;
    guint depth;
    gboolean has_failed;
} Parser;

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
        if (element->value->len <= CHUNK_SIZE)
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

static void stop(Parser *parser)
{
    parser->has_failed = TRUE;
    xmlStopParser(parser->context);
}

static void on_start(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                     G_GNUC_UNUSED const xmlChar *uri, G_GNUC_UNUSED int namespace_count,
                     G_GNUC_UNUSED const xmlChar **namespaces, int attribute_count,
                     G_GNUC_UNUSED int defaulted_count, const xmlChar **attributes)
{
    Parser *parser = data;
    const VeilElement element = {(const char *)name, attribute_count, attributes, parser->value};
    if (++parser->depth > MAX_DEPTH || !parser->reader->start(&element, parser->data))
        stop(parser);
}

static void on_end(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                   G_GNUC_UNUSED const xmlChar *uri)
{
    Parser *parser = data;
    parser->depth--;
    if (parser->reader->end != NULL && !parser->reader->end((const char *)name, parser->data))
        stop(parser);
}

static void on_text(void *data, const xmlChar *text, int length)
{
    Parser *parser = data;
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

gboolean veil_package_is_zip(GBytes *bytes)
{
    return g_bytes_get_size(bytes) >= 4 && memcmp(g_bytes_get_data(bytes, NULL), "PK\3\4", 4) == 0;
}

/* Writers disagree on case and on the direction of slashes. */
static char *make_key(const char *part)
{
    return g_strdelimit(g_ascii_strdown(part + strspn(part, "/\\"), -1), "\\", '/');
}

VeilPackage *veil_package_open(GBytes *bytes, VeilWorkbook *book)
{
    zip_source_t *source =
        zip_source_buffer_create(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, NULL);
    zip_t *archive = source != NULL ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (archive == NULL) {
        zip_source_free(source);
        return NULL;
    }
    VeilPackage *package = g_new(VeilPackage, 1);
    *package = (VeilPackage){
        .book = book,
        .archive = archive,
        .parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *name = zip_get_name(archive, i, 0);
        if (name != NULL)
            g_hash_table_insert(package->parts, make_key(name), GSIZE_TO_POINTER(i + 1));
    }
    return package;
}

void veil_package_free(VeilPackage *package)
{
    zip_discard(package->archive);
    g_hash_table_unref(package->parts);
    g_free(package);
}

static gsize find_part(VeilPackage *package, const char *part)
{
    g_autofree char *key = make_key(part);
    return GPOINTER_TO_SIZE(g_hash_table_lookup(package->parts, key));
}

gboolean veil_package_has(VeilPackage *package, const char *part)
{
    return find_part(package, part) != 0;
}

/* A part that yields more than it declared is cut off at once. */
static gboolean feed(VeilPackage *package, zip_file_t *file, guint64 declared, Parser *parser)
{
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    while (veil_workbook_check(package->book)) {
        const zip_int64_t count = zip_fread(file, chunk, CHUNK_SIZE);
        if (count < 0 || (guint64)count > declared)
            return FALSE;
        declared -= count;
        xmlParseChunk(parser->context, chunk, (int)count, count == 0);
        if (parser->has_failed || !parser->context->wellFormed || parser->context->disableSAX != 0)
            return FALSE;
        if (count == 0)
            return parser->depth == 0;
    }
    return FALSE;
}

static gboolean parse(VeilPackage *package, zip_file_t *file, guint64 size, Parser *parser)
{
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .internalSubset = on_document_type,
    };
    veil_xml_start();
    parser->context = xmlCreatePushParserCtxt(&handler, parser, NULL, 0, NULL);
    if (parser->context == NULL)
        return FALSE;
    xmlCtxtUseOptions(parser->context, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    const gboolean parsed = feed(package, file, size, parser);
    xmlFreeParserCtxt(parser->context);
    return parsed;
}

gboolean veil_package_read(VeilPackage *package, const char *part, const VeilPartReader *reader,
                           gpointer data)
{
    VeilWorkbook *book = package->book;
    const gsize place = find_part(package, part);
    zip_stat_t status;
    if (book->error != NULL || place == 0 ||
        zip_stat_index(package->archive, place - 1, 0, &status) != 0)
        return veil_workbook_refuse_damaged(book);
    if (status.encryption_method != ZIP_EM_NONE)
        return veil_workbook_refuse_protected(book);
    package->unpacked += MIN(status.size, VEIL_MAX_INPUT_BYTES + 1);
    if (!veil_bytes_check_limit(package->unpacked, book->table->name, &book->error))
        return FALSE;
    zip_file_t *file = zip_fopen_index(package->archive, place - 1, 0);
    if (file == NULL)
        return veil_workbook_refuse_damaged(book);
    g_autoptr(GString) value = g_string_new(NULL);
    Parser parser = {.reader = reader, .data = data, .value = value};
    const gboolean parsed = parse(package, file, status.size, &parser);
    zip_fclose(file);
    return parsed || veil_workbook_refuse_damaged(book);
}
