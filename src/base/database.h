/* The only wrapper of SQLite: versioned files, statements that free themselves, plain errors. A
 * database and its statements belong to one thread at a time. */
#pragma once

#include <glib.h>

typedef struct VeilDatabase VeilDatabase;
typedef struct VeilStatement VeilStatement;

/* A kind of file. It must outlive the databases opened with it. */
typedef struct {
    const char *name;        /* marked with N_(), such as "Graphveil project" */
    gint32 application_id;   /* stamped in the file's header */
    int version;             /* the newest that this program reads, and the one it writes */
    const char *schema;      /* the SQL that fills a new file */
    const char *last_resort; /* what else to do about a damaged one, marked with N_(); or NULL */
} VeilDatabaseFormat;

typedef enum {
    VEIL_DATABASE_READ,   /* an existing file, which no statement may change */
    VEIL_DATABASE_WRITE,  /* an existing file */
    VEIL_DATABASE_CREATE, /* also makes a missing file (mode 0600), whole or not at all */
    VEIL_DATABASE_SEALED, /* a file that is only ever replaced whole: no lock, and no journal */
} VeilDatabaseMode;

/* Refuses a foreign, damaged or newer file by name, and leaves it untouched. A transaction that a
 * crash cut short is rolled back. While another process holds the file, calls wait up to 10 s. */
VeilDatabase *veil_database_open(const char *path, const VeilDatabaseFormat *format,
                                 VeilDatabaseMode mode, GError **error);

/* Fills the empty file of a VeilTempFile with the schema. It keeps no journal, since the temporary
 * file is thrown away after any failure. Messages name `target`. */
VeilDatabase *veil_database_open_temp_file(const char *path, const char *target,
                                           const VeilDatabaseFormat *format, GError **error);

/* Whether the regular file at `path` starts as one of this format does, of any version. Not for a
 * file that this process holds locks on. */
gboolean veil_database_has_format(const char *path, const VeilDatabaseFormat *format);

/* Rolls back an open transaction. Free the statements first. */
void veil_database_free(VeilDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilDatabase, veil_database_free)

/* Starts a transaction, with the write lock or only to read. The version is checked again, since
 * another process may have changed it. */
gboolean veil_database_begin(VeilDatabase *database, gboolean is_writing, GError **error);

/* The version of the format that the file has. */
int veil_database_get_version(const VeilDatabase *database);

/* In bytes. */
gsize veil_database_get_size(const VeilDatabase *database);

/* Statements without parameters, such as "BEGIN IMMEDIATE" and "COMMIT". Never users' text. */
gboolean veil_database_exec(VeilDatabase *database, const char *sql, GError **error);

/* Sets the error for a file whose content makes no sense, and returns FALSE. */
gboolean veil_database_fail_damaged(const VeilDatabase *database, GError **error);

VeilStatement *veil_database_prepare(VeilDatabase *database, const char *sql, GError **error);
void veil_statement_free(VeilStatement *statement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilStatement, veil_statement_free)

/* Parameters count from 1, as in "?1". Values are copied; NULL and NaN bind SQL's NULL. A failure
 * to bind is reported by the next step. */
void veil_statement_bind_integer(VeilStatement *statement, int parameter, gint64 value);
void veil_statement_bind_number(VeilStatement *statement, int parameter, double value);
void veil_statement_bind_text(VeilStatement *statement, int parameter, const char *text);
void veil_statement_bind_bytes(VeilStatement *statement, int parameter, GBytes *bytes);

/* Moves to the next row. After the last, `has_row` is FALSE and the statement can be used again. */
gboolean veil_statement_step(VeilStatement *statement, gboolean *has_row, GError **error);

/* Steps to the end. */
gboolean veil_statement_run(VeilStatement *statement, GError **error);

/* Columns count from 0. */
gint64 veil_statement_get_integer(VeilStatement *statement, int column);
/* NaN unless the column holds a number. */
double veil_statement_get_number(VeilStatement *statement, int column);
/* Valid until the next step. NULL for SQL's NULL and for text that is not UTF-8. */
const char *veil_statement_get_text(VeilStatement *statement, int column);
/* The caller's copy; NULL for SQL's NULL. */
GBytes *veil_statement_dup_bytes(VeilStatement *statement, int column);
