/* The model file: JSON, so that anybody can see what is being shared. */
#include "base/capacity.h"
#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/json-read.h"
#include "io/bytes.h"
#include "methods/list.h"
#include "privacy/gaussian.h"
#include "privacy/ledger.h"
#include "release/released.h"

#include <math.h>

#define MARK "graphveil-model"

enum {
    VERSION = 2,
    MAX_WIDTH = 2048,
    PARSED_BYTES_PER_BYTE = 48, /* at worst, for a run of one-digit numbers */
};

/* ---- Writing ---- */

static void add_columns(const VeilRanges *dictionary, JsonBuilder *json)
{
    veil_json_begin_array(json, "columns");
    for (guint i = 0; i < dictionary->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(dictionary, i);
        json_builder_begin_object(json);
        veil_json_add_text(json, "name", range->column);
        veil_json_add_text(json, "type", veil_column_type_name(range->type));
        if (range->categories != NULL) {
            veil_json_add_texts(json, "categories", (const char *const *)range->categories);
        } else {
            veil_json_add_number(json, "min", range->min);
            veil_json_add_number(json, "max", range->max);
            veil_json_add_text(json, "unit", range->unit);
        }
        veil_json_add_texts(json, "missing", (const char *const *)range->missing);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

static void add_matrix(VeilMatrix matrix, const char *name, JsonBuilder *json)
{
    veil_json_begin_array(json, name);
    for (size_t row = 0; row < matrix.rows; row++) {
        json_builder_begin_array(json);
        for (size_t column = 0; column < matrix.columns; column++)
            json_builder_add_double_value(json, veil_matrix_row(matrix, row)[column]);
        json_builder_end_array(json);
    }
    json_builder_end_array(json);
}

char *veil_released_to_text(const VeilReleased *released)
{
    const VeilWeights *weights = &released->weights;
    g_autoptr(JsonBuilder) json = json_builder_new();
    json_builder_begin_object(json);
    veil_json_add_text(json, "format", MARK);
    veil_json_add_count(json, "version", VERSION);
    veil_released_add_card(released, json);
    veil_guarantee_store(&released->guarantee, "guarantee_keys", json);
    add_columns(released->dictionary, json);
    veil_json_begin_array(json, "hidden");
    for (guint i = 0; i < weights->hidden_count; i++)
        json_builder_add_int_value(json, weights->hidden[i]);
    json_builder_end_array(json);
    add_matrix(weights->scaler, "scaler", json);
    add_matrix(weights->prototypes, "anchors", json);
    add_matrix(weights->votes, "votes", json);
    add_matrix(weights->parameters, "weights", json);
    json_builder_end_object(json);
    g_autofree char *text = veil_json_to_text(json, TRUE);
    return g_strconcat(text, "\n", NULL);
}

gboolean veil_released_save(const VeilReleased *released, const char *path, GError **error)
{
    g_autofree char *text = veil_released_to_text(released);
    if (!veil_file_write(path, text, strlen(text), VEIL_FILE_ORDINARY, error))
        return FALSE;
    /* What went into a pipe cannot be read again. */
    g_autoptr(VeilReleased) copy = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                       ? veil_released_load(path, NULL, error)
                                       : veil_released_ref(released);
    return copy != NULL;
}

/* ---- Reading: each part returns the name of the member that is wrong, or NULL ---- */

static JsonArray *get_row(JsonArray *rows, guint row)
{
    JsonNode *node = json_array_get_element(rows, row);
    return JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
}

/* The rows of a rectangle of numbers, one after another, or NULL. Sets the size in `shape`. */
static double *read_rectangle(JsonObject *object, const char *name, VeilMatrix *shape)
{
    JsonArray *rows = veil_json_get_array(object, name);
    if (rows == NULL)
        return NULL;
    *shape = (VeilMatrix){.rows = json_array_get_length(rows)};
    for (guint row = 0; row < shape->rows; row++) {
        JsonArray *cells = get_row(rows, row);
        if (cells == NULL || (row > 0 && json_array_get_length(cells) != shape->columns))
            return NULL;
        shape->columns = json_array_get_length(cells);
    }
    g_autofree double *values = g_new0(double, shape->rows * shape->columns + 1);
    for (size_t i = 0; i < shape->rows * shape->columns; i++) {
        values[i] = veil_json_node_get_number(json_array_get_element(
            get_row(rows, (guint)(i / shape->columns)), (guint)(i % shape->columns)));
        /* Training never gives values this large, and smaller ones cannot overflow a prediction. */
        if (!(fabs(values[i]) < 1e12))
            return NULL;
    }
    return g_steal_pointer(&values);
}

static gboolean read_matrix(JsonObject *object, const char *name, VeilMatrix *matrix)
{
    VeilMatrix shape = {0};
    g_autofree double *values = read_rectangle(object, name, &shape);
    if (values == NULL)
        return FALSE;
    *matrix = veil_matrix_new(shape.rows, shape.columns);
    for (size_t i = 0; i < shape.rows * shape.columns; i++)
        matrix->cells[i] = (float)values[i];
    return TRUE;
}

static const char *read_privacy(JsonObject *object, VeilReleased *released)
{
    VeilGuarantee *guarantee = &released->guarantee;
    JsonObject *shown = veil_json_get_object(object, "guarantee");
    if (!veil_guarantee_restore(veil_json_get_object(object, "guarantee_keys"), guarantee) ||
        !(guarantee->epsilon <= 1e6) ||
        veil_json_get_number(shown, "epsilon") != guarantee->epsilon ||
        veil_json_get_number(shown, "delta") != guarantee->delta)
        return "guarantee";
    released->strength = veil_gaussian_strength(guarantee->epsilon, guarantee->delta);
    released->epsilon_total = veil_json_get_number(object, "epsilon_total");
    released->delta_total = veil_json_get_number(object, "delta_total");
    if (!(released->epsilon_total >= 0 && released->delta_total > 0))
        return "epsilon_total";
    released->cohort = g_strdup(veil_json_get_text(object, "cohort"));
    released->date = g_strdup(veil_json_get_text(object, "date"));
    return released->cohort == NULL ? "cohort" : released->date == NULL ? "date" : NULL;
}

static gboolean is_null(JsonObject *object, const char *name)
{
    JsonNode *node = json_object_get_member(object, name);
    return node == NULL || JSON_NODE_HOLDS_NULL(node);
}

static const char *read_outcome(JsonObject *object, VeilReleased *released)
{
    released->outcome = g_strdup(veil_json_get_text(object, "outcome"));
    released->class_names = veil_json_dup_texts(object, "classes");
    if (released->outcome == NULL || released->class_names == NULL)
        return "outcome";
    const guint32 count = released->class_count = g_strv_length(released->class_names);
    if (count < 2 || count > VEIL_MAX_CLASSES)
        return "classes";

    VeilMatrix shape = {0};
    released->confusion = read_rectangle(object, "confusion", &shape);
    released->confusion_noise = veil_json_get_number(object, "confusion_noise");
    if (released->confusion == NULL || shape.rows != count || shape.columns != count ||
        !(released->confusion_noise > 0))
        return "confusion";

    const char *positive = veil_json_get_text(object, "positive");
    VeilDecision *decision = &released->decision;
    decision->threshold = veil_json_get_number(object, "threshold");
    if (isnan(decision->threshold) && !is_null(object, "threshold"))
        return "threshold";
    if (positive == NULL)
        return isnan(decision->threshold) && is_null(object, "positive") ? NULL : "positive";
    decision->positive = 0;
    while (decision->positive < count &&
           !g_str_equal(released->class_names[decision->positive], positive))
        decision->positive++;
    if (decision->positive == count)
        return "positive";
    return decision->threshold < 0 || decision->threshold > 1 ? "threshold" : NULL;
}

/* As in a ranges file, or else they would give other features than the weights were made for. */
static gboolean can_be_listed(GStrv categories)
{
    for (char **category = categories; *category != NULL; category++)
        if (**category == '\0' || strchr(*category, '|') != NULL)
            return FALSE;
    return categories[0] != NULL;
}

static gboolean read_column(JsonObject *stored, gboolean has_units, VeilRanges *dictionary)
{
    VeilRange range = {
        .column = g_strdup(veil_json_get_text(stored, "name")),
        .min = veil_json_get_number(stored, "min"),
        .max = veil_json_get_number(stored, "max"),
        .categories = veil_json_dup_texts(stored, "categories"),
        .unit = g_strdup(has_units ? veil_json_get_text(stored, "unit") : VEIL_ANY_UNIT),
        .missing = veil_json_dup_texts(stored, "missing"),
    };
    const gboolean is_sound =
        range.column != NULL && range.missing != NULL &&
        (range.categories != NULL ? can_be_listed(range.categories) : range.min < range.max) &&
        veil_ranges_add_known(dictionary, &range, NULL);
    veil_range_clear(&range);
    return is_sound;
}

/* A version 1 model was trained on numbers in whatever unit they had. */
static const char *read_columns(JsonObject *object, VeilReleased *released)
{
    JsonArray *columns = veil_json_get_array(object, "columns");
    const gboolean has_units = veil_json_get_number(object, "version") >= 2;
    released->dictionary = veil_ranges_new(_("the model"));
    for (guint i = 0; columns != NULL && i < json_array_get_length(columns); i++)
        if (!read_column(veil_json_array_get_object(columns, i), has_units, released->dictionary))
            return "columns";
    return released->dictionary->rows->len > 0 ? NULL : "columns";
}

static const char *read_weights(JsonObject *object, VeilReleased *released)
{
    VeilWeights *weights = &released->weights;
    const char *method = veil_json_get_text(object, "method");
    weights->method = method != NULL ? veil_method_find(method) : NULL;
    if (weights->method == NULL || !weights->method->can_be_released)
        return "method";
    JsonArray *hidden = veil_json_get_array(object, "hidden");
    if (hidden == NULL || json_array_get_length(hidden) > VEIL_MAX_HIDDEN_LAYERS)
        return "hidden";
    for (; weights->hidden_count < json_array_get_length(hidden); weights->hidden_count++) {
        const double width =
            veil_json_node_get_number(json_array_get_element(hidden, weights->hidden_count));
        if (!(width >= 1 && width <= MAX_WIDTH))
            return "hidden";
        weights->hidden[weights->hidden_count] = (guint)width;
    }
    size_t number_count = 0;
    const size_t feature_count = veil_ranges_count_features(released->dictionary, &number_count);
    return feature_count <= VEIL_MAX_ENCODED_COLUMNS &&
                   read_matrix(object, "scaler", &weights->scaler) &&
                   read_matrix(object, "anchors", &weights->prototypes) &&
                   read_matrix(object, "votes", &weights->votes) &&
                   read_matrix(object, "weights", &weights->parameters) &&
                   veil_weights_fit(weights, feature_count, number_count, released->class_count)
               ? NULL
               : "weights";
}

static gboolean check_version(JsonObject *object, const char *name, GError **error)
{
    const double version = veil_json_get_number(object, "version");
    if (g_strcmp0(veil_json_get_text(object, "format"), MARK) != 0 || !(version >= 1))
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("“%s” is not a Graphveil model, or it is cut short. Choose a file that "
                           "a release wrote."),
                         name);
    return version <= VERSION ||
           veil_fail(error, VEIL_ERROR_INPUT,
                     _("“%s” was written by a newer Graphveil (format version %d; this one reads "
                       "up to %d). Update Graphveil to open it."),
                     name, (int)fmin(version, G_MAXINT), VERSION);
}

VeilReleased *veil_released_from_text(const char *text, gsize length, const char *name,
                                      GError **error)
{
    static const char *(*const parts[])(JsonObject *, VeilReleased *) = {
        read_privacy, read_outcome, read_columns, read_weights};
    if (!veil_check_memory((double)length * PARSED_BYTES_PER_BYTE, _("Reading this model"), error))
        return NULL;
    g_autoptr(JsonObject) object = veil_json_parse_object(text, length);
    if (!check_version(object, name, error))
        return NULL;
    g_autoptr(VeilReleased) released = veil_released_new();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *wrong = parts[i](object, released);
        if (wrong != NULL)
            return veil_fail_null(
                error, VEIL_ERROR_INPUT,
                _("The model “%s” is damaged: its “%s” is missing or impossible. Ask for a "
                  "fresh copy."),
                name, wrong);
    }
    return g_steal_pointer(&released);
}

VeilReleased *veil_released_load(const char *path, VeilJob *job, GError **error)
{
    g_autoptr(GBytes) bytes = veil_bytes_read(path, job, error);
    if (bytes == NULL)
        return NULL;
    g_autofree char *name = g_filename_display_basename(path);
    return veil_released_from_text(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), name,
                                   error);
}

VeilReleased *veil_released_load_from_ledger(gint64 number, GError **error)
{
    g_autofree char *text = veil_ledger_dup_model(number, error);
    g_autofree char *name = g_strdup_printf(_("release %d in the ledger"), (int)number);
    return text != NULL ? veil_released_from_text(text, strlen(text), name, error) : NULL;
}
