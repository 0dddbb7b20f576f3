#include "release/marks.h"

#include "base/number.h"
#include "table/cell.h"

static guint64 finish_hash(GChecksum *checksum)
{
    guint64 digest[4];
    gsize length = sizeof digest;
    g_checksum_get_digest(checksum, (guint8 *)digest, &length);
    g_checksum_reset(checksum);
    return GUINT64_FROM_LE(digest[0]);
}

/* Hashes the cell's value, which stays the same when another file format spells it differently. */
static void add_cell(GChecksum *checksum, const char *cell)
{
    g_autofree char *key = g_strdelimit(veil_cell_fold(cell), ",", '.');
    double number = 0;
    if (veil_number_parse(key, &number)) {
        guint64 bits = 0;
        memcpy(&bits, &number, sizeof bits);
        bits = GUINT64_TO_LE(bits);
        g_checksum_update(checksum, (const guchar *)&bits, sizeof bits);
    } else if (!veil_cell_is_missing(cell)) {
        g_checksum_update(checksum, (const guchar *)key, (gssize)strlen(key) + 1);
    }
}

static VeilRowSketch *make_sketch(const VeilTable *file, VeilJob *job)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree guint64 *hashes = g_new0(guint64, file->row_count);
    for (guint32 row = 0; row < file->row_count; row++) {
        if (!veil_job_check(job, NULL))
            return NULL;
        for (guint32 column = 0; column < file->column_count; column++)
            add_cell(checksum,
                     veil_table_code_of(file, column, veil_table_cell(file, row, column)));
        hashes[row] = finish_hash(checksum);
    }
    return veil_row_sketch_new(hashes, file->row_count);
}

/* Releases that a version 1 ledger holds are known by this alone. */
static char *make_fingerprint(const VeilTable *table, VeilJob *job)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint64 sum = 0;
    for (guint32 row = 0; row < table->row_count && veil_job_check(job, NULL); row++) {
        for (guint32 column = 0; column < table->column_count; column++) {
            const char *cell = veil_table_cell(table, row, column);
            g_checksum_update(checksum, (const guchar *)cell, (gssize)strlen(cell) + 1);
        }
        sum += finish_hash(checksum);
    }
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", sum);
}

typedef struct {
    const VeilTable *table;
    const VeilTable *guessed;
    VeilPatientMarks *marks;
} Marking;

/* The sketch takes about as long as both fingerprints. */
static gboolean make_part(VeilJob *job, size_t part, gpointer data, GError **error)
{
    const Marking *self = data;
    VeilPatientMarks *marks = self->marks;
    if (part == 0) {
        marks->sketch =
            make_sketch(self->table->file != NULL ? self->table->file : self->table, job);
    } else {
        marks->fingerprint = make_fingerprint(self->guessed, job);
        marks->file_fingerprint = self->guessed->file != NULL
                                      ? make_fingerprint(self->guessed->file, job)
                                      : g_strdup(marks->fingerprint);
    }
    return veil_job_check(job, error);
}

gboolean veil_table_mark_patients(const VeilTable *table, const VeilTable *guessed,
                                  VeilPatientMarks *marks, VeilJob *job, GError **error)
{
    return veil_job_for_each(job, 2, make_part, &(Marking){table, guessed, marks}, error);
}

void veil_patient_marks_clear(VeilPatientMarks *marks)
{
    g_clear_pointer(&marks->sketch, veil_row_sketch_free);
    g_clear_pointer(&marks->fingerprint, g_free);
    g_clear_pointer(&marks->file_fingerprint, g_free);
}
