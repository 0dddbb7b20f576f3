/* An archive's file: its rows, their names and the checksum over them (the seal). */
#include "base/archive.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/temp-file.h"

#include <sodium.h>

#define SEAL_NAME "seal"

enum {
    PIECE_BYTES = 4 << 20, /* a longer value goes on in the next row */
    SEAL_BYTES = 32,
};

struct VeilArchive {
    crypto_generichash_state hash;
    const char *path;
    VeilJob *job;
    GString *group; /* the entered names, each followed by a slash */
    GArray *marks;  /* gsize: its length before each was entered */
    GError *error;

    VeilDatabase *database; /* NULL for a digest */
    VeilStatement *insert;
    GHashTable *members; /* when reading: from full names to the GStrings that are not yet taken */
};

static void start_archive(VeilArchive *archive, const char *path, VeilJob *job)
{
    *archive = (VeilArchive){.path = path,
                             .job = job,
                             .group = g_string_new(NULL),
                             .marks = g_array_new(FALSE, FALSE, sizeof(gsize))};
    crypto_generichash_init(&archive->hash, NULL, 0, SEAL_BYTES);
}

static gboolean finish_archive(VeilArchive *archive, GError **error)
{
    g_string_free(archive->group, TRUE);
    g_array_unref(archive->marks);
    g_clear_pointer(&archive->members, g_hash_table_unref);
    veil_statement_free(archive->insert);
    veil_database_free(archive->database);
    if (archive->error == NULL)
        return TRUE;
    g_propagate_error(error, archive->error);
    return FALSE;
}

/* ---- Failures ---- */

gboolean veil_archive_is_reading(const VeilArchive *archive)
{
    return archive->members != NULL;
}

gboolean veil_archive_is_sound(VeilArchive *archive)
{
    return archive->error == NULL && veil_job_check(archive->job, &archive->error);
}

gboolean veil_archive_insist(VeilArchive *archive, gboolean holds)
{
    if (holds || archive->error != NULL)
        return archive->error == NULL;
    if (veil_archive_is_reading(archive))
        return veil_database_fail_damaged(archive->database, &archive->error);
    g_autofree char *shown = g_filename_display_name(archive->path);
    return veil_fail(&archive->error, VEIL_ERROR_OUTPUT,
                     _("“%s” was not saved, because its part “%s” could not have been opened "
                       "again. Please report this as a fault in Graphveil."),
                     shown, archive->group->str);
}

void veil_archive_fail_unknown(VeilArchive *archive, const char *what)
{
    if (archive->error != NULL)
        return;
    g_autofree char *shown = g_filename_display_name(archive->path);
    g_autofree char *valid = g_utf8_make_valid(what, (gssize)MIN(strlen(what), 60));
    veil_fail(&archive->error, VEIL_ERROR_INPUT,
              _("“%s” was written by a newer Graphveil: this one does not know “%s”. Update "
                "Graphveil to open it."),
              shown, valid);
}

/* ---- Names ---- */

void veil_archive_enter(VeilArchive *archive, const char *name)
{
    g_array_append_val(archive->marks, archive->group->len);
    g_string_append_c(g_string_append(archive->group, name), '/');
}

void veil_archive_enter_item(VeilArchive *archive, const char *name, guint index)
{
    veil_archive_enter(archive, name);
    g_string_append_printf(archive->group, "%u/", index);
}

void veil_archive_leave(VeilArchive *archive)
{
    const guint last = archive->marks->len - 1;
    g_string_truncate(archive->group, g_array_index(archive->marks, gsize, last));
    g_array_set_size(archive->marks, last);
}

gboolean veil_archive_has(VeilArchive *archive, const char *name, gboolean is_present)
{
    if (!veil_archive_is_sound(archive))
        return FALSE;
    if (!veil_archive_is_reading(archive))
        return is_present;
    g_autofree char *full = g_strconcat(archive->group->str, name, NULL);
    return g_hash_table_contains(archive->members, full);
}

/* An empty member stands for the group. */
gboolean veil_archive_enter_if(VeilArchive *archive, const char *name, gboolean is_present)
{
    if (!veil_archive_has(archive, name, is_present))
        return FALSE;
    if (!veil_archive_is_reading(archive))
        veil_archive_put(archive, name, "", 0);
    veil_archive_enter(archive, name);
    return TRUE;
}

void veil_archive_length(VeilArchive *archive, const char *name, guint *length, guint max)
{
    if (veil_archive_is_reading(archive))
        max = MIN(max, g_hash_table_size(archive->members));
    veil_archive_count(archive, name, length, max);
}

/* ---- The seal ---- */

static void hash_row(VeilArchive *archive, const char *name, const void *bytes, gsize size)
{
    const guint64 length = GUINT64_TO_LE(size);
    crypto_generichash_update(&archive->hash, (const guchar *)name, strlen(name) + 1);
    crypto_generichash_update(&archive->hash, (const guchar *)&length, sizeof length);
    if (size > 0)
        crypto_generichash_update(&archive->hash, bytes, size);
}

static char *make_seal(VeilArchive *archive)
{
    guchar digest[SEAL_BYTES];
    char text[2 * SEAL_BYTES + 1];
    crypto_generichash_final(&archive->hash, digest, sizeof digest);
    return g_strdup(sodium_bin2hex(text, sizeof text, digest, sizeof digest));
}

char *veil_archive_digest(VeilArchiveFunc describe, gpointer data, VeilJob *job)
{
    VeilArchive archive;
    start_archive(&archive, "", job);
    describe(&archive, data);
    g_autofree char *seal = make_seal(&archive);
    return finish_archive(&archive, NULL) ? g_steal_pointer(&seal) : NULL;
}

/* ---- Writing ---- */

static void insert_row(VeilArchive *archive, const char *name, const void *bytes, gsize size)
{
    g_autoptr(GBytes) value = g_bytes_new_static(bytes, size);
    veil_statement_bind_text(archive->insert, 1, name);
    veil_statement_bind_bytes(archive->insert, 2, value);
    veil_statement_run(archive->insert, &archive->error);
}

void veil_archive_put(VeilArchive *archive, const char *name, const void *bytes, gsize size)
{
    g_autofree char *full = g_strconcat(archive->group->str, name, NULL);
    for (gsize done = 0; (done == 0 || done < size) && veil_archive_is_sound(archive);
         done += PIECE_BYTES) {
        const char *piece = size > 0 ? (const char *)bytes + done : "";
        const gsize piece_size = MIN(size - done, PIECE_BYTES);
        hash_row(archive, full, piece, piece_size);
        if (archive->insert != NULL)
            insert_row(archive, full, piece, piece_size);
    }
}

static void write_rows(VeilArchive *archive, VeilArchiveFunc describe, gpointer data)
{
    archive->insert = veil_database_prepare(archive->database, "INSERT INTO member VALUES (?1, ?2)",
                                            &archive->error);
    if (archive->insert == NULL || !veil_database_exec(archive->database, "BEGIN", &archive->error))
        return;
    describe(archive, data);
    g_autofree char *seal = make_seal(archive);
    if (veil_archive_is_sound(archive))
        insert_row(archive, SEAL_NAME, seal, strlen(seal));
    if (veil_archive_is_sound(archive))
        veil_database_exec(archive->database, "COMMIT", &archive->error);
}

gboolean veil_archive_write(const char *path, const VeilDatabaseFormat *format,
                            VeilArchiveFunc describe, gpointer data, VeilJob *job, GError **error)
{
    g_autoptr(VeilTempFile) temp_file = veil_temp_file_new(path, error);
    if (temp_file == NULL)
        return FALSE;
    VeilArchive archive;
    start_archive(&archive, path, job);
    archive.database = veil_database_open_temp_file(veil_temp_file_get_path(temp_file), path,
                                                    format, &archive.error);
    if (archive.database != NULL)
        write_rows(&archive, describe, data);
    return finish_archive(&archive, error) && veil_temp_file_commit(temp_file, job, error);
}

/* ---- Reading ---- */

char *veil_archive_take(VeilArchive *archive, const char *name, gsize *size)
{
    g_autofree char *full = g_strconcat(archive->group->str, name, NULL);
    g_autofree gpointer key = NULL;
    gpointer value = NULL;
    *size = 0;
    if (!veil_archive_is_sound(archive) ||
        !veil_archive_require(archive,
                              g_hash_table_steal_extended(archive->members, full, &key, &value)))
        return NULL;
    *size = ((GString *)value)->len;
    return g_realloc(g_string_free(value, FALSE), *size + 1);
}

static void free_value(gpointer value)
{
    g_string_free(value, TRUE);
}

static void keep_row(VeilArchive *archive, const char *name, const char *bytes, gsize size)
{
    GString *value = g_hash_table_lookup(archive->members, name);
    if (value == NULL) {
        value = g_string_new(NULL);
        g_hash_table_insert(archive->members, g_strdup(name), value);
    }
    g_string_append_len(value, bytes, (gssize)size);
    hash_row(archive, name, bytes, size);
}

/* SQLite notices damage to its own structure but not to a value, which the seal is for. */
static void read_rows(VeilArchive *archive, gsize file_size)
{
    g_autoptr(VeilStatement) query = veil_database_prepare(
        archive->database, "SELECT name, value FROM member ORDER BY rowid", &archive->error);
    gboolean has_row = FALSE;
    for (gsize total = 0; veil_archive_is_sound(archive) &&
                          veil_statement_step(query, &has_row, &archive->error) && has_row;) {
        const char *name = veil_statement_get_text(query, 0);
        g_autoptr(GBytes) value = veil_statement_dup_bytes(query, 1);
        if (name == NULL || value == NULL)
            break;
        gsize size = 0;
        const char *bytes = g_bytes_get_data(value, &size);
        if (g_str_equal(name, SEAL_NAME)) {
            g_autofree char *seal = make_seal(archive);
            veil_archive_require(archive, size == strlen(seal) && memcmp(bytes, seal, size) == 0);
            return;
        }
        /* Damaged pages can lead SQLite round the same rows many times. */
        total += strlen(name) + size + 1;
        if (total > file_size)
            break;
        keep_row(archive, name, size > 0 ? bytes : "", size);
    }
    veil_archive_require(archive, FALSE);
}

gboolean veil_archive_read(const char *path, const VeilDatabaseFormat *format,
                           VeilArchiveFunc describe, gpointer data, VeilJob *job, GError **error)
{
    VeilArchive archive;
    start_archive(&archive, path, job);
    archive.members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
    archive.database = veil_database_open(path, format, VEIL_DATABASE_SEALED, &archive.error);
    if (archive.database != NULL) {
        const gsize size = veil_database_get_size(archive.database);
        if (veil_check_memory(2.0 * (double)size, _("This file"), &archive.error))
            read_rows(&archive, size);
    }
    if (archive.error == NULL)
        describe(&archive, data);
    return finish_archive(&archive, error);
}
