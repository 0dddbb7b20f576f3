/* The patients' names are known, so they reveal the separator, the header and the link columns. */
#include "cohort/edge-file.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "io/bytes.h"
#include "io/decode.h"
#include "io/edge-lines.h"
#include "io/graph-text.h"

#define UNKNOWN (VEIL_LEFT_OUT - 1)
#define REPEATED (VEIL_LEFT_OUT - 2)

enum {
    SAMPLE_LINES = 200,
};

typedef struct {
    const VeilCohort *cohort;
    GHashTable *patients; /* identifier to patient, VEIL_LEFT_OUT or REPEATED; NULL for rows */
    VeilGraphText file;
    guint line;
    GArray *edges;
    GPtrArray *notes;
} Joiner;

typedef struct {
    char separator;
    guint ends[2];    /* their columns */
    guint first_line; /* below any titles and the header */
} Layout;

/* ---- Names ---- */

static GHashTable *index_patients(const VeilCohort *cohort)
{
    const VeilTable *table = cohort->table;
    GHashTable *patients = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 row = 0; row < table->row_count; row++) {
        const char *id = veil_table_cell(table, row, cohort->id_column);
        const guint32 patient = g_hash_table_contains(patients, id) ? REPEATED : row;
        g_hash_table_insert(patients, (char *)id, GUINT_TO_POINTER(patient));
    }
    for (guint32 row = 0; table->file != NULL && row < table->file->row_count; row++) {
        const char *id = veil_table_cell(table->file, row, cohort->id_column);
        if (!g_hash_table_contains(patients, id))
            g_hash_table_insert(patients, (char *)id, GUINT_TO_POINTER(VEIL_LEFT_OUT));
    }
    g_hash_table_remove(patients, "");
    return patients;
}

static guint32 find_as_spelt(const Joiner *joiner, const char *name)
{
    gpointer found = NULL;
    guint64 row = 0;
    if (joiner->patients != NULL)
        return g_hash_table_lookup_extended(joiner->patients, name, NULL, &found)
                   ? GPOINTER_TO_UINT(found)
                   : UNKNOWN;
    return g_ascii_string_to_unsigned(name, 10, 1, joiner->cohort->patient_count, &row, NULL)
               ? (guint32)row - 1
               : UNKNOWN;
}

static gboolean is_spelt_as_float(const char *name)
{
    const size_t digits = strspn(name, G_CSET_DIGITS);
    return digits > 0 && (g_str_equal(name + digits, ".0") || strstr(name, "e+") != NULL);
}

/* An apostrophe may guard a name from becoming a formula, and a program that took names for numbers
 * writes 12.0 or 1e+06. */
static guint32 find_patient(const Joiner *joiner, const char *name)
{
    const guint32 patient = find_as_spelt(joiner, name);
    if (patient != UNKNOWN)
        return patient;
    if (name[0] == '\'')
        return find_as_spelt(joiner, name + 1);
    double number = 0;
    if (!is_spelt_as_float(name) || !veil_number_parse(name, &number) || number > 1e15 ||
        (double)(guint64)number != number)
        return UNKNOWN;
    g_autofree char *whole = g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)number);
    return find_as_spelt(joiner, whole);
}

static gboolean require_patient(const Joiner *joiner, const char *name, guint32 *patient,
                                GError **error)
{
    const VeilTable *table = joiner->cohort->table;
    *patient = find_patient(joiner, name);
    if (*patient != UNKNOWN && *patient != REPEATED)
        return TRUE;
    if (joiner->patients == NULL)
        return veil_graph_text_fail(&joiner->file, error,
                                    _("“%.60s” is an unknown patient. No column of “%s” is the "
                                      "identifier, so patients go by their row, from 1 to %u. If "
                                      "a column names them, give it (--id)."),
                                    name, table->name, table->row_count);
    const char *column = table->columns[joiner->cohort->id_column].name;
    if (*patient == REPEATED)
        return veil_graph_text_fail(&joiner->file, error,
                                    _("“%.60s” is on several rows of the column “%s”, so this link "
                                      "could belong to any. Keep one row for each patient."),
                                    name, column);
    return veil_graph_text_fail(&joiner->file, error,
                                _("“%.60s” is an unknown patient: it is not in the column “%s” of "
                                  "“%s”. Correct or remove the line, or give the column that names "
                                  "the patients (--id)."),
                                name, column, table->name);
}

static gboolean join(gpointer data, const char *one, const char *other, GError **error)
{
    const Joiner *joiner = data;
    VeilEdge edge;
    if (!require_patient(joiner, one, &edge.reader, error) ||
        !require_patient(joiner, other, &edge.read, error))
        return FALSE;
    g_array_append_val(joiner->edges, edge);
    return veil_graph_text_check_edges(&joiner->file, joiner->edges->len, error);
}

/* ---- Lines ---- */

/* Moves to the next line that is neither blank nor a comment. */
static gboolean take_line(const Joiner *joiner, VeilEdgeLines *cursor, char separator)
{
    while (veil_edge_lines_next(cursor)) {
        veil_edge_lines_split(cursor, separator);
        const gboolean is_comment = cursor->has_comment_mark &&
                                    find_patient(joiner, cursor->cells[0]) == UNKNOWN &&
                                    find_patient(joiner, cursor->cells[1]) == UNKNOWN;
        if (!is_comment && (cursor->filled > 0 || cursor->has_open_quote))
            return TRUE;
    }
    return FALSE;
}

static guint count_known(const Joiner *joiner, const VeilEdgeLines *cursor)
{
    guint known = 0;
    for (guint column = 0; column < cursor->count; column++)
        known += find_patient(joiner, cursor->cells[column]) != UNKNOWN;
    return known;
}

/* The separator that gives most lines two patients; or else one patient; or else several cells. */
static char guess_separator(const Joiner *joiner, VeilEdgeLines start)
{
    char best = ',';
    guint best_score = 0;
    for (const char *separator = "\t;,| "; *separator != '\0'; separator++) {
        VeilEdgeLines cursor = start;
        guint score = 0;
        for (guint i = 0; i < SAMPLE_LINES && take_line(joiner, &cursor, *separator); i++)
            score += cursor.filled < 2 ? 0 : 1U << (8 * MIN(count_known(joiner, &cursor), 2));
        if (score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

static void choose_filled_columns(const VeilEdgeLines *cursor, Layout *layout)
{
    for (guint column = 0, found = 0; column < cursor->count && found < 2; column++)
        if (*cursor->cells[column] != '\0')
            layout->ends[found++] = column;
}

/* Of the columns under a header, the first two that hold a patient or were named as ends. R numbers
 * the rows in a first column that its header leaves out. */
static void choose_columns_below(const Joiner *joiner, VeilEdgeLines cursor, Layout *layout)
{
    gboolean is_headed[VEIL_EDGE_COLUMNS];
    for (guint column = 0; column < VEIL_EDGE_COLUMNS; column++)
        is_headed[column] = *cursor.cells[column] != '\0';
    const gboolean is_named = veil_edge_lines_find_headings(&cursor, layout->ends);
    if (!is_named)
        choose_filled_columns(&cursor, layout);
    const guint width = cursor.count;
    gboolean is_numbered = TRUE;
    gboolean holds_patient[VEIL_EDGE_COLUMNS] = {0};
    for (guint i = 1; i <= SAMPLE_LINES && take_line(joiner, &cursor, layout->separator); i++) {
        is_numbered &= cursor.count == width + 1 && g_ascii_strtod(cursor.cells[0], NULL) == i &&
                       find_patient(joiner, cursor.cells[layout->ends[1] + 1]) != UNKNOWN;
        for (guint column = 0; column < cursor.count; column++)
            holds_patient[column] |= find_patient(joiner, cursor.cells[column]) != UNKNOWN;
    }
    if (is_numbered && width < VEIL_EDGE_COLUMNS) {
        layout->ends[0]++;
        layout->ends[1]++;
        return;
    }
    guint ends[2];
    guint found = 0;
    for (guint column = 0; column < width && found < 2; column++)
        if (is_headed[column] && holds_patient[column])
            ends[found++] = column;
    if (!is_named && found == 2)
        memcpy(layout->ends, ends, sizeof ends);
}

/* A header has words that name no patient. A line of unknown numbers is taken for a link. */
static gboolean is_header(const Joiner *joiner, const VeilEdgeLines *cursor)
{
    double number = 0;
    for (guint column = 0; column < cursor->count; column++)
        if (veil_number_parse(cursor->cells[column], &number))
            return FALSE;
    return count_known(joiner, cursor) == 0;
}

static Layout find_layout(const Joiner *joiner, VeilEdgeLines cursor)
{
    Layout layout = {guess_separator(joiner, cursor), {0, 1}, 1};
    while (take_line(joiner, &cursor, layout.separator) && cursor.line <= SAMPLE_LINES) {
        const gboolean is_words = is_header(joiner, &cursor);
        if (is_words && cursor.filled > 1) {
            layout.first_line = cursor.line + 1;
            veil_add_note(joiner->notes, _("Line %u of “%s” was taken as a header, not as a link."),
                          cursor.line, joiner->file.name);
            choose_columns_below(joiner, cursor, &layout);
            break;
        }
        if (cursor.filled > 1) {
            choose_filled_columns(&cursor, &layout);
            break;
        }
    }
    return layout;
}

/* A name alone on a line is a patient without links. If they have links, the line lost an end. */
static gboolean check_lone_names(Joiner *joiner, const guint *lone_lines, GError **error)
{
    const guint32 *ends = (const guint32 *)(gpointer)joiner->edges->data;
    for (size_t i = 0; i < 2 * (size_t)joiner->edges->len; i++) {
        joiner->line = ends[i] != VEIL_LEFT_OUT ? lone_lines[ends[i]] : 0;
        if (joiner->line != 0)
            return veil_graph_text_fail(&joiner->file, error,
                                        _("This link has only one end, so the file may be cut "
                                          "short (truncated). Mend or remove the line."));
    }
    return TRUE;
}

static gboolean read_line(Joiner *joiner, const VeilEdgeLines *cursor, const Layout *layout,
                          guint *lone_lines, GError **error)
{
    const char *one = cursor->cells[layout->ends[0]];
    const char *other = cursor->cells[layout->ends[1]];
    if (cursor->has_open_quote)
        return veil_graph_text_fail(&joiner->file, error, _("A quote is not closed. Close it."));
    if (*one != '\0' && *other != '\0')
        return join(joiner, one, other, error);
    if (cursor->filled > 1 || *one == *other)
        return veil_graph_text_fail(&joiner->file, error,
                                    _("This line is not laid out like the others. An edge list has "
                                      "one edge on each line, with both of its ends."));
    guint32 patient = 0;
    if (!require_patient(joiner, *one != '\0' ? one : other, &patient, error))
        return FALSE;
    if (patient != VEIL_LEFT_OUT)
        lone_lines[patient] = cursor->line;
    return TRUE;
}

/* Each patient may have a line to itself, beside the links. */
static gboolean check_size(const Joiner *joiner, VeilEdgeLines cursor, GError **error)
{
    size_t lines = 0;
    for (const char *at = cursor.next; at + 1 < cursor.end; at++)
        lines += *at == '\n' && at[1] > '\r';
    return veil_graph_text_check_edges(&joiner->file,
                                       lines - MIN(lines, joiner->cohort->patient_count), error) &&
           veil_check_memory(2.0 * sizeof(VeilEdge) * (double)lines, _("Reading this graph"),
                             error);
}

static gboolean read_lines(Joiner *joiner, GBytes *bytes, GError **error)
{
    gsize length = 0;
    const char *text = g_bytes_get_data(bytes, &length);
    g_autoptr(GString) room = g_string_new(NULL);
    VeilEdgeLines cursor = {.next = text, .end = text + length, .text = room};
    if (!check_size(joiner, cursor, error))
        return FALSE;
    const Layout layout = find_layout(joiner, cursor);
    g_autofree guint *lone_lines = g_new0(guint, joiner->cohort->patient_count);
    guint widest = 0;
    while (take_line(joiner, &cursor, layout.separator)) {
        joiner->line = cursor.line;
        if (cursor.line < layout.first_line)
            continue;
        widest = MAX(widest, cursor.filled);
        if (!veil_job_check(joiner->file.job, error) ||
            !read_line(joiner, &cursor, &layout, lone_lines, error))
            return FALSE;
    }
    if (widest > 2)
        veil_add_note(joiner->notes,
                      _("Columns %u and %u of “%s” were read as the ends of each "
                        "link. Others, such as weights, were ignored."),
                      layout.ends[0] + 1, layout.ends[1] + 1, joiner->file.name);
    return check_lone_names(joiner, lone_lines, error);
}

/* ---- The file ---- */

static gboolean pass_node(G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED const char *id,
                          G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

static gboolean read_text(Joiner *joiner, const char *path, GError **error)
{
    const char *name = joiner->file.name;
    VeilJob *job = joiner->file.job;
    g_autoptr(GBytes) packed = veil_bytes_read(path, job, error);
    g_autoptr(GBytes) plain = packed != NULL ? veil_bytes_unpack(packed, name, job, error) : NULL;
    g_autofree char *encoding = NULL;
    g_autoptr(GBytes) text =
        plain != NULL ? veil_decode_text(plain, name, NULL, &encoding, joiner->notes, job, error)
                      : NULL;
    if (text == NULL)
        return FALSE;
    veil_job_begin_stage(job, _("Reading the graph"), 1);
    const char *format = veil_graph_text_find_format(text, name);
    return format != NULL
               ? veil_graph_text_parse(&joiner->file, text, format, error)
               : veil_decode_check_plain(text, name, error) && read_lines(joiner, text, error);
}

static gboolean explain_names(const Joiner *joiner, GError **error)
{
    const VeilCohort *cohort = joiner->cohort;
    const VeilTable *table = cohort->table;
    if (cohort->id_column == VEIL_UNSET && table->file != NULL &&
        table->file->row_count != table->row_count)
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Some rows of “%s” are left out, so links cannot go by row. Give the "
                           "column that names the patients (--id)."),
                         table->name);
    if (cohort->id_column == VEIL_UNSET)
        veil_add_note(joiner->notes,
                      _("No column is the identifier (--id), so the names in “%s” "
                        "were read as numbers of rows, from 1."),
                      joiner->file.name);
    else if (cohort->settings.id == NULL)
        veil_add_note(joiner->notes,
                      _("The names in “%s” were sought in the column “%s”. If "
                        "another names the patients, give it (--id)."),
                      joiner->file.name, table->columns[cohort->id_column].name);
    return TRUE;
}

GArray *veil_cohort_read_edge_file(const VeilCohort *cohort, GPtrArray *notes, VeilJob *job,
                                   GError **error)
{
    static const VeilGraphListener listener = {.node = pass_node, .edge = join};
    g_autofree char *name = g_filename_display_basename(cohort->settings.edges);
    g_autoptr(GHashTable) patients =
        cohort->id_column != VEIL_UNSET ? index_patients(cohort) : NULL;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(VeilEdge));
    Joiner joiner = {.cohort = cohort, .patients = patients, .edges = edges, .notes = notes};
    joiner.file = (VeilGraphText){&listener, &joiner, name, &joiner.line, job};
    return explain_names(&joiner, error) && read_text(&joiner, cohort->settings.edges, error)
               ? g_steal_pointer(&edges)
               : NULL;
}
