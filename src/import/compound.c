#include "import/compound.h"

#define END_OF_CHAIN 0xFFFFFFFEU
#define WHOLE_CHAIN G_MAXSIZE

enum {
    HEADER_SIZE = 512,
    HEADER_SECTOR_SHIFT = 30,
    HEADER_TABLE_SECTORS = 44,
    HEADER_DIRECTORY = 48,
    HEADER_SMALL_TABLE = 60,
    HEADER_MORE_LIST = 68,
    HEADER_LIST = 76,

    ENTRY_SIZE = 128,
    ENTRY_NAME_SIZE = 64,
    ENTRY_LEFT = 68,
    ENTRY_RIGHT = 72,
    ENTRY_CHILD = 76,
    ENTRY_START = 116,
    ENTRY_LENGTH = 120,

    SMALL_SECTOR_SIZE = 64,
    SMALL_STREAM_SIZE = 4096,
};

/* Sectors of one size, and the table that gives each one's successor. */
typedef struct {
    const guint8 *bytes;
    gsize length;
    gsize sector_size;
    const GByteArray *table;
} Store;

gboolean veil_compound_is_compound(GBytes *bytes)
{
    return g_bytes_get_size(bytes) >= 4 &&
           memcmp(g_bytes_get_data(bytes, NULL), "\xD0\xCF\x11\xE0", 4) == 0;
}

/* The last sector may be cut short. A loop soon makes `into` larger than the store. */
static gboolean append_sector(const Store *store, guint32 sector, GByteArray *into)
{
    const guint64 offset = (guint64)sector * store->sector_size;
    if (offset >= store->length || into->len >= store->length)
        return FALSE;
    g_byte_array_append(into, store->bytes + offset,
                        MIN(store->sector_size, store->length - offset));
    return TRUE;
}

static GByteArray *read_chain(const Store *store, guint32 sector, gsize length)
{
    g_autoptr(GByteArray) contents = g_byte_array_new();
    while (sector != END_OF_CHAIN && contents->len < length) {
        if (sector >= store->table->len / 4 || !append_sector(store, sector, contents))
            return NULL;
        sector = veil_read_32(store->table->data + 4 * (gsize)sector);
    }
    if (length != WHOLE_CHAIN && contents->len < length)
        return NULL;
    g_byte_array_set_size(contents, MIN(length, contents->len));
    return g_steal_pointer(&contents);
}

/* The header lists the table's first sectors; each further sector of the list ends with the next.
 */
static gboolean read_table(const guint8 *header, const Store *store, GByteArray *table)
{
    g_autoptr(GByteArray) list = g_byte_array_new();
    g_byte_array_append(list, header + HEADER_LIST, HEADER_SIZE - HEADER_LIST);
    const guint32 count = veil_read_32(header + HEADER_TABLE_SECTORS);
    if (count > store->length / store->sector_size + 1)
        return FALSE;
    for (guint32 next = veil_read_32(header + HEADER_MORE_LIST); list->len / 4 < count;) {
        const guint before = list->len;
        if (!append_sector(store, next, list) || list->len - before < store->sector_size)
            return FALSE;
        next = veil_read_32(list->data + list->len - 4);
        g_byte_array_set_size(list, list->len - 4);
    }
    for (gsize i = 0; i < count; i++)
        if (!append_sector(store, veil_read_32(list->data + 4 * i), table))
            return FALSE;
    return TRUE;
}

static gboolean has_name(const guint8 *entry, const char *name)
{
    const size_t length = strlen(name);
    if (veil_read_16(entry + ENTRY_NAME_SIZE) != 2 * (length + 1))
        return FALSE;
    for (size_t i = 0; i < length; i++)
        if (g_ascii_tolower(entry[2 * i]) != g_ascii_tolower(name[i]) || entry[2 * i + 1] != 0)
            return FALSE;
    return TRUE;
}

/* Walks the root's children alone, since a document may embed another workbook further down. */
static const guint8 *find_entry(const GByteArray *directory, const char *name)
{
    const guint32 count = directory->len / ENTRY_SIZE;
    g_autofree guint32 *pending = g_new(guint32, count + 2);
    guint32 pending_count = 0;
    pending[pending_count++] = veil_read_32(directory->data + ENTRY_CHILD);
    for (guint32 visited = 0; pending_count > 0 && visited < count;) {
        const guint32 index = pending[--pending_count];
        if (index >= count)
            continue;
        const guint8 *entry = directory->data + (gsize)index * ENTRY_SIZE;
        if (has_name(entry, name))
            return entry;
        pending[pending_count++] = veil_read_32(entry + ENTRY_LEFT);
        pending[pending_count++] = veil_read_32(entry + ENTRY_RIGHT);
        visited++;
    }
    return NULL;
}

static GByteArray *read_entry(const Store *store, const guint8 *entry)
{
    return read_chain(store, veil_read_32(entry + ENTRY_START), veil_read_32(entry + ENTRY_LENGTH));
}

/* Small streams lie within the root's stream, and have a table of their own. */
static GByteArray *read_small_entry(const guint8 *header, const Store *store, const guint8 *root,
                                    const guint8 *entry)
{
    g_autoptr(GByteArray) sectors = read_entry(store, root);
    g_autoptr(GByteArray) table =
        read_chain(store, veil_read_32(header + HEADER_SMALL_TABLE), WHOLE_CHAIN);
    if (sectors == NULL || table == NULL)
        return NULL;
    return read_entry(&(Store){sectors->data, sectors->len, SMALL_SECTOR_SIZE, table}, entry);
}

GBytes *veil_compound_read_stream(GBytes *bytes, const char *name, gboolean *is_damaged)
{
    gsize length = 0;
    const guint8 *header = g_bytes_get_data(bytes, &length);
    const guint shift = length >= HEADER_SIZE ? veil_read_16(header + HEADER_SECTOR_SHIFT) : 0;
    *is_damaged = TRUE;
    if ((shift != 9 && shift != 12) || length < (gsize)1 << shift)
        return NULL;
    const gsize size = (gsize)1 << shift;
    g_autoptr(GByteArray) table = g_byte_array_new();
    const Store store = {header + size, length - size, size, table};
    if (!read_table(header, &store, table))
        return NULL;
    g_autoptr(GByteArray) directory =
        read_chain(&store, veil_read_32(header + HEADER_DIRECTORY), WHOLE_CHAIN);
    if (directory == NULL || directory->len < ENTRY_SIZE)
        return NULL;
    const guint8 *entry = find_entry(directory, name);
    *is_damaged = entry != NULL;
    if (entry == NULL)
        return NULL;
    GByteArray *stream = veil_read_32(entry + ENTRY_LENGTH) < SMALL_STREAM_SIZE
                             ? read_small_entry(header, &store, directory->data, entry)
                             : read_entry(&store, entry);
    return stream != NULL ? g_byte_array_free_to_bytes(stream) : NULL;
}
