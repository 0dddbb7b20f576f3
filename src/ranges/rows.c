#include "ranges/rows.h"

VeilRows *veil_rows_new(void)
{
    return g_atomic_rc_box_new0(VeilRows);
}

static void clear_rows(VeilRows *rows)
{
    g_clear_pointer(&rows->dictionary, veil_ranges_unref);
    g_free(rows->outcome);
    g_strfreev(rows->class_names);
    g_free(rows->numbers);
    g_free(rows->codes);
    g_clear_pointer(&rows->spellings, g_string_chunk_free);
    g_free((gpointer)rows->words);
    g_free(rows->labels);
    g_free(rows->keys);
}

VEIL_DEFINE_SHARED(VeilRows, veil_rows, clear_rows)

/* Equal rows take consecutive keys. They are interchangeable, so wherever a copy is inserted, the
 * table gains one keyed row and keeps all the others. */
gboolean veil_rows_make_keys(VeilRows *rows, VeilJob *job, GError **error)
{
    const size_t width = rows->dictionary->rows->len;
    guint64 *keys = rows->keys = g_new0(guint64, rows->count + 1);
    g_autoptr(GHashTable) copies = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint32 row = 0; row < rows->count; row++) {
        guint8 digest[32];
        gsize length = sizeof digest;
        g_checksum_reset(checksum);
        if (rows->labels != NULL)
            g_checksum_update(checksum, (const guchar *)&rows->labels[row], sizeof(gint32));
        g_checksum_update(checksum, (const guchar *)veil_rows_get_numbers(rows, row),
                          (gssize)(width * sizeof *rows->numbers));
        g_checksum_update(checksum, (const guchar *)veil_rows_get_codes(rows, row),
                          (gssize)(width * sizeof *rows->codes));
        g_checksum_get_digest(checksum, digest, &length);
        memcpy(&keys[row], digest, sizeof keys[row]);
        /* The hash table keeps its first pointer for a key, and the first copy's never changes. */
        const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(copies, &keys[row]));
        g_hash_table_insert(copies, &keys[row], GUINT_TO_POINTER(earlier + 1));
        keys[row] += earlier;
        if (!veil_job_check(job, error))
            return FALSE;
    }
    return TRUE;
}

VeilRows *veil_rows_new_subset(const VeilRows *whole, const guint32 *patients, guint32 count)
{
    const size_t width = whole->dictionary->rows->len;
    VeilRows *rows = veil_rows_new();
    rows->dictionary = veil_ranges_ref(whole->dictionary);
    rows->count = count;
    rows->numbers = g_new(double, width *count);
    rows->codes = g_new(gint16, width * count);
    rows->keys = g_new0(guint64, count + 1);
    for (guint32 i = 0; i < count; i++) {
        memcpy(rows->numbers + i * width, veil_rows_get_numbers(whole, patients[i]),
               width * sizeof *rows->numbers);
        memcpy(rows->codes + i * width, veil_rows_get_codes(whole, patients[i]),
               width * sizeof *rows->codes);
        rows->keys[i] = whole->keys[patients[i]];
    }
    return rows;
}
