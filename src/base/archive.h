/* Named values in a sealed SQLite file. docs/formats.md gives the format.
 *
 * One function describes a struct for both directions: each call below writes its field, or reads
 * it into a zeroed one. Writing never changes a field. After the first failure the calls do
 * nothing, so a description need only ask veil_archive_is_sound() before it relies on what it has
 * read. Members that nobody asks for are ignored, which lets a later release add some. */
#pragma once

#include "base/database.h"
#include "base/job.h"
#include "base/settings.h"

#define VEIL_ARCHIVE_SCHEMA "CREATE TABLE member (name TEXT NOT NULL, value BLOB NOT NULL)"

typedef struct VeilArchive VeilArchive;
typedef void (*VeilArchiveFunc)(VeilArchive *archive, gpointer data);

/* Writes beside `path`, with mode 0600, and renames. */
gboolean veil_archive_write(const char *path, const VeilDatabaseFormat *format,
                            VeilArchiveFunc describe, gpointer data, VeilJob *job, GError **error);

/* Checks the seal before `describe` sees anything. After a failure `data` may be half filled. */
gboolean veil_archive_read(const char *path, const VeilDatabaseFormat *format,
                           VeilArchiveFunc describe, gpointer data, VeilJob *job, GError **error);

/* The seal that writing would give, to tell whether two things are equal. NULL if it was stopped or
 * would fail. The caller frees it. */
char *veil_archive_digest(VeilArchiveFunc describe, gpointer data, VeilJob *job);

/* ---- For a description ---- */

gboolean veil_archive_is_reading(const VeilArchive *archive);
gboolean veil_archive_is_sound(VeilArchive *archive);

/* Fails the archive as damaged unless `holds`. Returns whether it is still sound. The inline one
 * lets the static analyser see that `holds` is then true. */
gboolean veil_archive_insist(VeilArchive *archive, gboolean holds);
static inline gboolean veil_archive_require(VeilArchive *archive, gboolean holds)
{
    return veil_archive_insist(archive, holds) && holds;
}

/* Later names are within `name`, or within item `index` of it, until the matching leave. */
void veil_archive_enter(VeilArchive *archive, const char *name);
void veil_archive_enter_item(VeilArchive *archive, const char *name, guint index);
void veil_archive_leave(VeilArchive *archive);

/* Whether an optional member is there: when writing, that is `is_present`. */
gboolean veil_archive_has(VeilArchive *archive, const char *name, gboolean is_present);
/* The same for an optional group, which is entered if it is there. */
gboolean veil_archive_enter_if(VeilArchive *archive, const char *name, gboolean is_present);

/* ---- Values. One that is missing or impossible fails the archive. ---- */

/* Any bytes. Reading gives the caller a copy with a zero byte after its end. */
void veil_archive_put(VeilArchive *archive, const char *name, const void *bytes, gsize size);
char *veil_archive_take(VeilArchive *archive, const char *name, gsize *size);

void veil_archive_count(VeilArchive *archive, const char *name, guint *count, guint max);
/* A count of groups, which is also held to what the file can hold, so it is safe to allocate by. */
void veil_archive_length(VeilArchive *archive, const char *name, guint *length, guint max);
/* Below `count`, or VEIL_UNSET. */
void veil_archive_index(VeilArchive *archive, const char *name, guint *index, guint count);
void veil_archive_flag(VeilArchive *archive, const char *name, gboolean *flag);
/* Stored exactly, without rounding. */
void veil_archive_number(VeilArchive *archive, const char *name, double *number);
/* From 0 to 1, or NaN. */
void veil_archive_share(VeilArchive *archive, const char *name, double *share);

/* UTF-8. Optional ones may be NULL. */
void veil_archive_text(VeilArchive *archive, const char *name, char **text);
void veil_archive_optional_text(VeilArchive *archive, const char *name, char **text);
void veil_archive_texts(VeilArchive *archive, const char *name, GStrv *texts);
/* In the file system's encoding. */
void veil_archive_path(VeilArchive *archive, const char *name, char **path);

/* An enum, or a set of bits, by names that `name_at` gives until it returns NULL. */
void veil_archive_choice(VeilArchive *archive, const char *name, guint *choice,
                         const char *(*name_at)(guint index));
void veil_archive_set(VeilArchive *archive, const char *name, guint *bits,
                      const char *(*name_at)(guint index));

/* Exactly `size` bytes of numbers. `array` is the address of their pointer, which reading
 * allocates; veil_archive_fill() reads into room that is already there. */
void veil_archive_array(VeilArchive *archive, const char *name, gpointer array, gsize size);
void veil_archive_fill(VeilArchive *archive, const char *name, gpointer room, gsize size);

/* Reading gives every field its default first, so `values` must hold nothing that needs freeing. */
void veil_archive_settings(VeilArchive *archive, const char *name, const VeilSetting *table,
                           gpointer values);

/* For archive-values.c: the file is whole, but names something that this release lacks. */
void veil_archive_fail_unknown(VeilArchive *archive, const char *what);
