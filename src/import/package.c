#include "import/package.h"

#include "base/capacity.h"
#include "io/bytes.h"

#include <zip.h>

enum {
    CHUNK_SIZE = 1 << 16,
};

struct VeilPackage {
    VeilWorkbook *book;
    zip_t *archive;
    GHashTable *parts; /* each one's index, plus 1, by its key */
    guint64 unpacked;  /* by all the parts that were read */
};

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
static gboolean feed(VeilPackage *package, zip_file_t *file, guint64 declared, VeilXml *parser)
{
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    while (veil_workbook_check(package->book)) {
        const zip_int64_t count = zip_fread(file, chunk, CHUNK_SIZE);
        if (count < 0 || (guint64)count > declared)
            return FALSE;
        declared -= count;
        if (!veil_xml_feed(parser, chunk, count))
            return FALSE;
        if (count == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean veil_package_read(VeilPackage *package, const char *part, const VeilXmlReader *reader,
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
    g_autoptr(VeilXml) parser = veil_xml_new(VEIL_XML_PART, reader, data);
    const gboolean parsed = feed(package, file, status.size, parser);
    zip_fclose(file);
    return parsed || veil_workbook_refuse_damaged(book);
}
