#include "release/matching.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/read.h"
#include "table/cell.h"
#include "table/reshape.h"

enum {
    NAMED_AT_MOST = 8
};

const VeilSetting veil_match_settings[] = {
    {.name = "match",
     .type = VEIL_SETTING_TEXTS,
     .placeholder = "MODEL_COLUMN=TABLE_COLUMN",
     .help = N_("Read one of the model’s columns from a column of another name")},
    {0},
};

static void clear_matching(VeilMatching *matching)
{
    veil_released_unref(matching->model);
    veil_table_unref(matching->table);
    g_free(matching->columns);
}

VEIL_DEFINE_SHARED(VeilMatching, veil_matching, clear_matching)

const char *veil_matching_name(const VeilMatching *matching, guint place)
{
    return place < veil_matching_outcome_place(matching)
               ? veil_ranges_get(matching->model->dictionary, place)->column
               : matching->model->outcome;
}

char *veil_quote_names(const char *const *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; names[i] != NULL && i <= NAMED_AT_MOST; i++) {
        g_autofree char *name = veil_cell_abridge(names[i]);
        g_string_append(text, i > 0 ? ", " : "");
        if (i == NAMED_AT_MOST)
            g_string_append(text, "…");
        else
            g_string_append_printf(text, _("“%s”"), name);
    }
    return g_string_free(text, FALSE);
}

guint veil_match_find(const char *wanted, const char *const *names)
{
    g_autofree char *wanted_key = veil_column_name_key(wanted);
    guint found = VEIL_UNSET;
    for (guint i = 0; names[i] != NULL; i++) {
        g_autofree char *key = veil_column_name_key(names[i]);
        if (g_str_equal(names[i], wanted))
            return i;
        if (found == VEIL_UNSET && g_str_equal(key, wanted_key))
            found = i;
    }
    return found;
}

guint veil_match_split(const char *text, const char *const *names, const char **rest)
{
    for (size_t at = g_utf8_validate(text, -1, NULL) ? strlen(text) : 0; at > 0; at--) {
        g_autofree char *name = text[at] == '=' ? g_strndup(text, at) : NULL;
        const guint place = name != NULL ? veil_match_find(name, names) : VEIL_UNSET;
        if (place != VEIL_UNSET) {
            *rest = text + at + 1;
            return place;
        }
    }
    return VEIL_UNSET;
}

/* For each place, the column that the user named, or NULL. The caller frees the array alone. */
static const char **parse_matches(const VeilMatching *matching, char *const *matches,
                                  GError **error)
{
    const guint count = veil_matching_outcome_place(matching) + 1;
    g_autofree const char **names = g_new0(const char *, count + 1);
    g_autofree const char **chosen = g_new0(const char *, count);
    for (guint place = 0; place < count; place++)
        names[place] = veil_matching_name(matching, place);
    for (; matches != NULL && *matches != NULL; matches++) {
        const char *column = NULL;
        const guint place = veil_match_split(*matches, names, &column);
        if (place == VEIL_UNSET) {
            g_autofree char *text = g_utf8_make_valid(*matches, -1);
            g_autofree char *known = veil_quote_names(names);
            return veil_fail_null(
                error, VEIL_ERROR_SETTING,
                _("“%s” does not match a column. Write MODEL_COLUMN=TABLE_COLUMN, "
                  "starting with one of the model’s: %s."),
                text, known);
        }
        chosen[place] = column;
    }
    return g_steal_pointer(&chosen);
}

/* New patients need no privacy from each other, so titles, totals and the encoding may be guessed.
 */
static VeilTable *read_table(const VeilRanges *dictionary, const char *const *chosen, GBytes *bytes,
                             const char *source, const VeilTableSettings *settings, VeilJob *job,
                             GError **error)
{
    g_autofree const char **names = veil_ranges_list_columns(dictionary);
    /* Numbers alone would say that the table has no header. */
    for (guint place = 0; names[place] != NULL; place++)
        if (chosen[place] != NULL && chosen[place][strspn(chosen[place], G_CSET_DIGITS)] != '\0')
            names[place] = chosen[place];
    const VeilLayout layout = {.names = names};
    g_autoptr(VeilTable) file =
        veil_table_read_unshaped(bytes, source, settings, &layout, job, error);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    return file != NULL ? veil_table_begin_reshaping(file, &file->settings, notes, error) : NULL;
}

VeilMatching *veil_matching_read(const VeilReleased *model, GBytes *bytes, const char *source,
                                 const VeilTableSettings *settings, char *const *matches,
                                 VeilJob *job, GError **error)
{
    g_autoptr(VeilMatching) matching = g_atomic_rc_box_new0(VeilMatching);
    matching->model = veil_released_ref(model);
    g_autofree const char **chosen = parse_matches(matching, matches, error);
    if (chosen == NULL)
        return NULL;
    matching->table = read_table(model->dictionary, chosen, bytes, source, settings, job, error);
    if (matching->table == NULL)
        return NULL;
    const guint count = veil_matching_outcome_place(matching) + 1;
    matching->columns = g_new(guint, count);
    for (guint place = 0; place < count; place++) {
        guint32 *column = &matching->columns[place];
        if (chosen[place] != NULL) {
            if (!veil_table_find_column(matching->table, chosen[place], column, error))
                return NULL;
        } else if (!veil_table_find_column(matching->table, veil_matching_name(matching, place),
                                           column, NULL)) {
            *column = VEIL_UNSET;
        }
    }
    return g_steal_pointer(&matching);
}

static gboolean check_present(const VeilMatching *matching, GError **error)
{
    const guint count = veil_matching_outcome_place(matching);
    g_autofree const char **names = g_new0(const char *, count + 1);
    guint absent = 0;
    for (guint place = 0; place < count; place++)
        if (matching->columns[place] == VEIL_UNSET)
            names[absent++] = veil_matching_name(matching, place);
    g_autofree char *quoted = veil_quote_names(names);
    return absent == 0 ||
           veil_fail(error, VEIL_ERROR_INPUT,
                     ngettext("“%s” lacks %u column that the model needs: %s. Add it, or match the "
                              "column that holds it (--match MODEL_COLUMN=TABLE_COLUMN).",
                              "“%s” lacks %u columns that the model needs: %s. Add them, or match "
                              "the columns that hold them (--match MODEL_COLUMN=TABLE_COLUMN).",
                              absent),
                     matching->table->name, absent, quoted);
}

VeilRanges *veil_matching_make_dictionary(const VeilMatching *matching, GError **error)
{
    if (!check_present(matching, error))
        return NULL;
    const VeilRanges *own = matching->model->dictionary;
    g_autoptr(VeilRanges) dictionary = veil_ranges_new(own->name);
    g_autofree const char **read_as = g_new0(const char *, matching->table->column_count);
    for (guint place = 0; place < own->rows->len; place++) {
        const guint column = matching->columns[place];
        VeilRange range = *veil_ranges_get(own, place);
        if (read_as[column] != NULL)
            return veil_fail_null(error, VEIL_ERROR_SETTING,
                                  _("The column “%s” would be read both as “%s” and as “%s”. Match "
                                    "another column to one of them."),
                                  matching->table->columns[column].name, read_as[column],
                                  range.column);
        read_as[column] = range.column;
        range.column = matching->table->columns[column].name;
        if (!veil_ranges_add_known(dictionary, &range, error))
            return NULL;
    }
    return g_steal_pointer(&dictionary);
}
