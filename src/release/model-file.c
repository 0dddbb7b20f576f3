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
    SCALER_ROWS = 3,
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
        } else if (range->type == VEIL_COLUMN_NUMBER) {
            veil_json_add_number(json, "min", range->min);
            veil_json_add_number(json, "max", range->max);
            veil_json_add_text(json, "unit", range->unit);
        }
        veil_json_add_texts(json, "missing", (const char *const *)range->missing);
        veil_json_add_flag(json, "inferred", range->is_inferred);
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

static void add_scaler(const VeilScaler *scaler, JsonBuilder *json)
{
    veil_json_begin_array(json, "scaler");
    for (int row = 0; row < SCALER_ROWS; row++) {
        json_builder_begin_array(json);
        for (size_t i = 0; i < scaler->number_count; i++) {
            const VeilColumnScale *scale = &scaler->columns[i];
            const double values[SCALER_ROWS] = {scale->centre, scale->spread, scale->centre_noise};
            if (isfinite(values[row]))
                json_builder_add_double_value(json, values[row]);
            else
                json_builder_add_null_value(json);
        }
        json_builder_end_array(json);
    }
    json_builder_end_array(json);
}

static void add_calibration(VeilMatrix calibration, JsonBuilder *json)
{
    if (calibration.rows == 0) {
        veil_json_add_null(json, "calibration");
        return;
    }
    veil_json_begin_object(json, "calibration");
    veil_json_add_number(json, "slope", calibration.cells[0]);
    veil_json_begin_array(json, "shifts");
    for (size_t i = 1; i < calibration.columns; i++)
        json_builder_add_double_value(json, calibration.cells[i]);
    json_builder_end_array(json);
    json_builder_end_object(json);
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
    add_scaler(&weights->scaler, json);
    add_calibration(weights->calibration, json);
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

/* Training never gives larger values, and smaller ones cannot overflow a prediction. */
static gboolean are_modest(const double *values, size_t count)
{
    for (size_t i = 0; values != NULL && i < count; i++)
        if (!(fabs(values[i]) < 1e12))
            return FALSE;
    return values != NULL;
}

/* NULL unless it is a list of so many modest numbers. */
static double *read_list(JsonObject *object, const char *name, guint count)
{
    JsonArray *list = veil_json_get_array(object, name);
    if (list == NULL || json_array_get_length(list) != count)
        return NULL;
    g_autofree double *values = g_new(double, count);
    for (guint i = 0; i < count; i++)
        values[i] = veil_json_node_get_number(json_array_get_element(list, i));
    return are_modest(values, count) ? g_steal_pointer(&values) : NULL;
}

/* The rows of a rectangle, one after another, with NaN for what is no number; or NULL. Sets the
 * size in `shape`. */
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
    for (size_t i = 0; i < shape->rows * shape->columns; i++)
        values[i] = veil_json_node_get_number(json_array_get_element(
            get_row(rows, (guint)(i / shape->columns)), (guint)(i % shape->columns)));
    return g_steal_pointer(&values);
}

static gboolean read_matrix(JsonObject *object, const char *name, VeilMatrix *matrix)
{
    VeilMatrix shape = {0};
    g_autofree double *values = read_rectangle(object, name, &shape);
    if (!are_modest(values, shape.rows * shape.columns))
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

static gboolean is_true(JsonObject *object, const char *name)
{
    JsonNode *node = object != NULL ? json_object_get_member(object, name) : NULL;
    return node != NULL && JSON_NODE_HOLDS_VALUE(node) && json_node_get_boolean(node);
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
    JsonNode *trained = json_object_get_member(object, "counted_patients_trained");
    if (trained != NULL && !JSON_NODE_HOLDS_VALUE(trained))
        return "counted_patients_trained";
    released->counted_trained = is_true(object, "counted_patients_trained");
    if (!are_modest(released->confusion, shape.rows * shape.columns) || shape.rows != count ||
        shape.columns != count || !(released->confusion_noise > 0))
        return "confusion";

    const char *positive = veil_json_get_text(object, "positive");
    VeilDecision *decision = &released->decision;
    decision->threshold = veil_json_get_number(object, "threshold");
    if (isnan(decision->threshold) ? !is_null(object, "threshold")
                                   : decision->threshold < 0 || decision->threshold > 1)
        return "threshold";
    if (positive == NULL)
        return (isnan(decision->threshold) || count == 2) && is_null(object, "positive")
                   ? NULL
                   : "positive";
    decision->positive = 0;
    while (decision->positive < count &&
           !g_str_equal(released->class_names[decision->positive], positive))
        decision->positive++;
    return decision->positive == count ? "positive" : NULL;
}

/* A model has both of these, or neither. */
static const char *read_calibration(JsonObject *object, VeilReleased *released)
{
    const guint32 count = released->class_count;
    if (is_null(object, "calibration") && is_null(object, "prevalence"))
        return NULL;
    released->prevalence = read_list(object, "prevalence", count);
    for (guint32 label = 0; label < count; label++)
        if (released->prevalence == NULL || released->prevalence[label] <= 0 ||
            released->prevalence[label] > 1)
            return "prevalence";
    JsonObject *stored = veil_json_get_object(object, "calibration");
    const double slope = veil_json_get_number(stored, "slope");
    g_autofree double *shifts = read_list(stored, "shifts", count);
    if (shifts == NULL || !(slope > 0 && slope < 1e3))
        return "calibration";
    const VeilMatrix calibration = released->weights.calibration = veil_matrix_new(1, count + 1);
    calibration.cells[0] = (float)slope;
    for (guint32 label = 0; label < count; label++)
        calibration.cells[label + 1] = (float)shifts[label];
    return NULL;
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
    const char *type = veil_json_get_text(stored, "type");
    VeilRange range = {
        .type = g_strcmp0(type, "number") == 0     ? VEIL_COLUMN_NUMBER
                : g_strcmp0(type, "category") == 0 ? VEIL_COLUMN_CATEGORY
                                                   : VEIL_UNSET,
        .is_inferred = is_true(stored, "inferred"),
        .column = g_strdup(veil_json_get_text(stored, "name")),
        .min = veil_json_get_number(stored, "min"),
        .max = veil_json_get_number(stored, "max"),
        .categories = veil_json_dup_texts(stored, "categories"),
        .unit = g_strdup(has_units ? veil_json_get_text(stored, "unit") : VEIL_ANY_UNIT),
        .missing = veil_json_dup_texts(stored, "missing"),
    };
    const gboolean has_only_type = isnan(range.min) && isnan(range.max) && range.type != VEIL_UNSET;
    const gboolean is_sound = range.column != NULL && range.missing != NULL &&
                              (range.categories != NULL ? can_be_listed(range.categories)
                                                        : range.min < range.max || has_only_type) &&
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

/* Version 1 held noisy counts, centres and spreads, of numbers that were mapped onto [-1, 1]. Its
 * centres had 4.5% of the budget. */
static VeilColumnScale convert_scale(const double stored[SCALER_ROWS], const VeilRange *range,
                                     const VeilReleased *released)
{
    const double half = range->max / 2 - range->min / 2;
    const double noise =
        sqrt((double)released->weights.scaler.number_count / 0.045) / released->strength;
    return (VeilColumnScale){range->min + half + half * stored[1], half * stored[2],
                             .centre_noise = half * noise / fmax(stored[0], 1)};
}

static const char *read_scaler(JsonObject *object, VeilReleased *released)
{
    const VeilScaler *scaler = &released->weights.scaler;
    released->weights.scaler = veil_scaler_new(released->dictionary);
    VeilMatrix shape = {0};
    g_autofree double *values = read_rectangle(object, "scaler", &shape);
    if (values == NULL || shape.rows != SCALER_ROWS || shape.columns != scaler->number_count)
        return "scaler";
    for (guint column = 0, i = 0; i < scaler->number_count; column++) {
        const VeilRange *range = veil_ranges_get(released->dictionary, column);
        if (range->type != VEIL_COLUMN_NUMBER)
            continue;
        const double stored[] = {values[i], values[shape.columns + i],
                                 values[2 * shape.columns + i]};
        const VeilColumnScale scale = scaler->columns[i++] =
            veil_json_get_number(object, "version") < 2
                ? convert_scale(stored, range, released)
                : (VeilColumnScale){stored[0], stored[1],
                                    .centre_noise = isnan(stored[2]) ? INFINITY : stored[2]};
        if (!isfinite(scale.centre) || !isfinite(scale.spread) || scale.spread <= 0 ||
            scale.centre_noise < 0)
            return "scaler";
    }
    return NULL;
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
    return read_matrix(object, "anchors", &weights->prototypes) &&
                   read_matrix(object, "votes", &weights->votes) &&
                   read_matrix(object, "weights", &weights->parameters) &&
                   veil_weights_fit(weights, released->class_count)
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
        read_privacy, read_outcome, read_calibration, read_columns, read_scaler, read_weights};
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
    g_autofree char *text = veil_ledger_dup_copy(number, NULL, error);
    g_autofree char *name = g_strdup_printf(_("release %d in the ledger"), (int)number);
    return text != NULL ? veil_released_from_text(text, strlen(text), name, error) : NULL;
}
