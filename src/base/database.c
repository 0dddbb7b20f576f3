#include "base/database.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/temp-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sqlite3.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 10000
};

struct VeilDatabase {
    sqlite3 *handle;
    const VeilDatabaseFormat *format;
    char *shown_path;
    VeilDatabaseMode mode;
    int version;
};

struct VeilStatement {
    VeilDatabase *database;
    sqlite3_stmt *handle;
    int bind_code;
};

/* ---- Errors ---- */

static gboolean add_last_resort(const VeilDatabase *database, GError **error)
{
    if (error != NULL && database->format->last_resort != NULL) {
        g_autofree char *cause = (*error)->message;
        (*error)->message = g_strjoin(" ", cause, _(database->format->last_resort), NULL);
    }
    return FALSE;
}

gboolean veil_database_fail_damaged(const VeilDatabase *database, GError **error)
{
    veil_fail(error, VEIL_ERROR_INPUT,
              _("“%s” is damaged and cannot be read as a %s. Restore it from a backup."),
              database->shown_path, _(database->format->name));
    return add_last_resort(database, error);
}

static gboolean fail_foreign(const VeilDatabase *database, GError **error)
{
    veil_fail(error, VEIL_ERROR_INPUT, _("“%s” is not a %s."), database->shown_path,
              _(database->format->name));
    return add_last_resort(database, error);
}

static gboolean fail_to_open(const VeilDatabase *database, int number, GError **error)
{
    return veil_fail(error, VEIL_ERROR_INPUT, _("Cannot open “%s”: %s."), database->shown_path,
                     g_strerror(number));
}

static gboolean fail_with_code(const VeilDatabase *database, int code, GError **error)
{
    const char *path = database->shown_path;
    const int number = sqlite3_system_errno(database->handle);
    switch (code & 0xff) {
    case SQLITE_NOTADB:
        return fail_foreign(database, error);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return veil_fail(error, VEIL_ERROR_OUTPUT,
                         _("Another program is using “%s”. Try again when it has finished."), path);
    case SQLITE_FULL:
        return veil_fail(error, VEIL_ERROR_OUTPUT,
                         _("Cannot write “%s”: the disk is full. Make room and try again."), path);
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return veil_fail(error, VEIL_ERROR_OUTPUT,
                         _("Cannot write “%s”: the file or its folder is read-only."), path);
    case SQLITE_CANTOPEN:
        return fail_to_open(database, number != 0 ? number : EIO, error);
    case SQLITE_IOERR:
        return veil_fail(error, VEIL_ERROR_OUTPUT, _("Cannot read or write “%s”: %s."), path,
                         g_strerror(number != 0 ? number : EIO));
    case SQLITE_NOMEM:
    case SQLITE_TOOBIG:
        return veil_fail(error, VEIL_ERROR_LIMIT, _("There is too much data for “%s”."), path);
    default:
        /* Our SQL is fixed, so a failing statement means that the file is damaged. */
        g_debug("%s: %s", path, sqlite3_errmsg(database->handle));
        return veil_database_fail_damaged(database, error);
    }
}

/* ---- Statements ---- */

gboolean veil_database_exec(VeilDatabase *database, const char *sql, GError **error)
{
    const int code = sqlite3_exec(database->handle, sql, NULL, NULL, NULL);
    return code == SQLITE_OK || fail_with_code(database, code, error);
}

VeilStatement *veil_database_prepare(VeilDatabase *database, const char *sql, GError **error)
{
    sqlite3_stmt *handle = NULL;
    const int code = sqlite3_prepare_v2(database->handle, sql, -1, &handle, NULL);
    if (code != SQLITE_OK) {
        fail_with_code(database, code, error);
        return NULL;
    }
    VeilStatement *statement = g_new(VeilStatement, 1);
    *statement = (VeilStatement){database, handle, SQLITE_OK};
    return statement;
}

void veil_statement_free(VeilStatement *statement)
{
    if (statement == NULL)
        return;
    sqlite3_finalize(statement->handle);
    g_free(statement);
}

static void note_binding(VeilStatement *statement, int code)
{
    if (code != SQLITE_OK)
        statement->bind_code = code;
}

void veil_statement_bind_integer(VeilStatement *statement, int parameter, gint64 value)
{
    note_binding(statement, sqlite3_bind_int64(statement->handle, parameter, value));
}

void veil_statement_bind_number(VeilStatement *statement, int parameter, double value)
{
    note_binding(statement, sqlite3_bind_double(statement->handle, parameter, value));
}

void veil_statement_bind_text(VeilStatement *statement, int parameter, const char *text)
{
    note_binding(statement,
                 sqlite3_bind_text(statement->handle, parameter, text, -1, SQLITE_TRANSIENT));
}

void veil_statement_bind_bytes(VeilStatement *statement, int parameter, GBytes *bytes)
{
    gsize size = 0;
    const void *data = bytes != NULL ? g_bytes_get_data(bytes, &size) : NULL;
    if (bytes != NULL && size == 0)
        data = ""; /* a null pointer would bind NULL */
    note_binding(statement,
                 sqlite3_bind_blob64(statement->handle, parameter, data, size, SQLITE_TRANSIENT));
}

gboolean veil_statement_step(VeilStatement *statement, gboolean *has_row, GError **error)
{
    const int code =
        statement->bind_code != SQLITE_OK ? statement->bind_code : sqlite3_step(statement->handle);
    *has_row = code == SQLITE_ROW;
    if (*has_row)
        return TRUE;
    const gboolean done = code == SQLITE_DONE || fail_with_code(statement->database, code, error);
    statement->bind_code = SQLITE_OK;
    sqlite3_reset(statement->handle);
    return done;
}

gboolean veil_statement_run(VeilStatement *statement, GError **error)
{
    for (gboolean has_row = TRUE; has_row;)
        if (!veil_statement_step(statement, &has_row, error))
            return FALSE;
    return TRUE;
}

gint64 veil_statement_get_integer(VeilStatement *statement, int column)
{
    return sqlite3_column_int64(statement->handle, column);
}

double veil_statement_get_number(VeilStatement *statement, int column)
{
    const int type = sqlite3_column_type(statement->handle, column);
    return type == SQLITE_FLOAT || type == SQLITE_INTEGER
               ? sqlite3_column_double(statement->handle, column)
               : NAN;
}

const char *veil_statement_get_text(VeilStatement *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement->handle, column);
    return text != NULL && g_utf8_validate(text, -1, NULL) ? text : NULL;
}

GBytes *veil_statement_dup_bytes(VeilStatement *statement, int column)
{
    if (sqlite3_column_type(statement->handle, column) == SQLITE_NULL)
        return NULL;
    const void *data = sqlite3_column_blob(statement->handle, column);
    const gsize size = data != NULL ? (gsize)sqlite3_column_bytes(statement->handle, column) : 0;
    return g_bytes_new(data, size);
}

/* ---- Opening ---- */

typedef struct {
    gint64 application_id;
    gint64 version;
    gint64 objects;
} Header;

static gboolean is_blank(Header header)
{
    return header.application_id == 0 && header.version == 0 && header.objects == 0;
}

static gboolean read_header(VeilDatabase *database, Header *header, GError **error)
{
    g_autoptr(VeilStatement) query =
        veil_database_prepare(database,
                              "SELECT application_id, user_version, (SELECT count(*) FROM "
                              "sqlite_schema) FROM pragma_application_id, pragma_user_version",
                              error);
    gboolean has_row = FALSE;
    if (query == NULL || !veil_statement_step(query, &has_row, error))
        return FALSE;
    *header = (Header){veil_statement_get_integer(query, 0), veil_statement_get_integer(query, 1),
                       veil_statement_get_integer(query, 2)};
    return TRUE;
}

static gboolean check_header(VeilDatabase *database, GError **error)
{
    const VeilDatabaseFormat *format = database->format;
    Header header = {0};
    if (!read_header(database, &header, error))
        return FALSE;
    /* Such files are created complete, so a blank one has lost its contents. */
    if (is_blank(header) && database->mode != VEIL_DATABASE_SEALED)
        return veil_database_fail_damaged(database, error);
    if (header.application_id != format->application_id)
        return fail_foreign(database, error);
    if (header.version > format->version)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("“%s” was written by a newer Graphveil (format version %d; this one "
                           "reads up to %d). Update Graphveil to open it."),
                         database->shown_path, (int)header.version, format->version);
    database->version = (int)header.version;
    return header.version >= 1 || veil_database_fail_damaged(database, error);
}

gboolean veil_database_begin(VeilDatabase *database, gboolean is_writing, GError **error)
{
    return veil_database_exec(database, is_writing ? "BEGIN IMMEDIATE" : "BEGIN", error) &&
           check_header(database, error);
}

/* SQLite would wait for ever on a pipe. */
static gboolean check_regular(const VeilDatabase *database, const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return fail_to_open(database, errno, error);
    return S_ISREG(status.st_mode) || fail_foreign(database, error);
}

static int open_sealed(const char *absolute, sqlite3 **handle)
{
    g_autofree char *escaped = g_uri_escape_string(absolute, "/", FALSE);
    g_autofree char *uri = g_strconcat("file://", escaped, "?immutable=1", NULL);
    return sqlite3_open_v2(uri, handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
}

static gboolean connect_to(VeilDatabase *database, const char *path, GError **error)
{
    if (!check_regular(database, path, error))
        return FALSE;
    /* Absolute, so that a name such as ":memory:" or "file:x" is a file like any other. */
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    /* Even a reader may have to roll back a journal. A write-protected file still opens. */
    const int code =
        database->mode == VEIL_DATABASE_SEALED
            ? open_sealed(absolute, &database->handle)
            : sqlite3_open_v2(absolute, &database->handle, SQLITE_OPEN_READWRITE, NULL);
    if (code != SQLITE_OK)
        return fail_with_code(database, code, error);
    sqlite3_busy_timeout(database->handle, PATIENCE_MS);
    /* The file is untrusted, so nothing that it contains may run as code. */
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return veil_database_exec(database,
                              "PRAGMA cell_size_check = ON; PRAGMA synchronous = EXTRA;"
                              "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY",
                              error);
}

static VeilDatabase *new_database(const char *shown_path, const VeilDatabaseFormat *format,
                                  VeilDatabaseMode mode)
{
    VeilDatabase *database = g_new0(VeilDatabase, 1);
    database->mode = mode;
    database->format = format;
    database->shown_path = g_filename_display_name(shown_path);
    return database;
}

/* If two processes create the file at once, the first wins. */
static gboolean make_if_absent(const char *path, const VeilDatabaseFormat *format, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(VeilTempFile) temp_file = veil_temp_file_new(path, error);
    VeilDatabase *database =
        temp_file != NULL
            ? veil_database_open_temp_file(veil_temp_file_get_path(temp_file), path, format, error)
            : NULL;
    if (database == NULL)
        return FALSE;
    veil_database_free(database);
    return veil_temp_file_commit_if_absent(temp_file, error);
}

VeilDatabase *veil_database_open(const char *path, const VeilDatabaseFormat *format,
                                 VeilDatabaseMode mode, GError **error)
{
    g_autoptr(VeilDatabase) database = new_database(path, format, mode);
    if ((mode == VEIL_DATABASE_CREATE && !make_if_absent(path, format, error)) ||
        !connect_to(database, path, error) || !check_header(database, error))
        return NULL;
    if (mode == VEIL_DATABASE_READ &&
        !veil_database_exec(database, "PRAGMA query_only = ON", error))
        return NULL;
    return g_steal_pointer(&database);
}

VeilDatabase *veil_database_open_temp_file(const char *path, const char *target,
                                           const VeilDatabaseFormat *format, GError **error)
{
    g_autoptr(VeilDatabase) database = new_database(target, format, VEIL_DATABASE_CREATE);
    g_autofree char *fill =
        g_strdup_printf("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;"
                        "PRAGMA application_id = %d; PRAGMA user_version = %d; %s",
                        format->application_id, format->version, format->schema);
    if (!connect_to(database, path, error) || !veil_database_exec(database, fill, error) ||
        !check_header(database, error))
        return NULL;
    return g_steal_pointer(&database);
}

gboolean veil_database_has_format(const char *path, const VeilDatabaseFormat *format)
{
    enum {
        ID_OFFSET = 68
    };
    static const char magic[] = "SQLite format 3";
    const guint32 id = GUINT32_TO_BE((guint32)format->application_id);
    char header[ID_OFFSET + sizeof id];
    const int descriptor =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_open(path, O_RDONLY | O_CLOEXEC, 0) : -1;
    if (descriptor < 0)
        return FALSE;
    const gboolean is_read = read(descriptor, header, sizeof header) == sizeof header;
    close(descriptor);
    return is_read && memcmp(header, magic, sizeof magic) == 0 &&
           memcmp(header + ID_OFFSET, &id, sizeof id) == 0;
}

void veil_database_free(VeilDatabase *database)
{
    if (database == NULL)
        return;
    sqlite3_close_v2(database->handle);
    g_free(database->shown_path);
    g_free(database);
}

int veil_database_get_version(const VeilDatabase *database)
{
    return database->version;
}

gsize veil_database_get_size(const VeilDatabase *database)
{
    sqlite3_file *file = NULL;
    sqlite3_int64 size = 0;
    sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (file != NULL && file->pMethods != NULL)
        file->pMethods->xFileSize(file, &size);
    return (gsize)size;
}
