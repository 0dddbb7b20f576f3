#include "cohort/recipe.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/json-read.h"
#include "base/json.h"

#include <errno.h>
#include <glib/gstdio.h>

#define FORMAT "graphveil-recipe"

enum {
    VERSION = 1,
    MAX_BYTES = 4 << 20,
};

typedef struct {
    const char *name; /* for messages */
    const char *folder;
    const char *const *given;
} Recipe;

/* Whether a recipe stores `setting`. Those listed here belong to an experiment, not an import. */
static gboolean belongs(const VeilSetting *setting)
{
    static const char *const others[] = {"homophily", "seed",    "patients",
                                         "features",  "classes", NULL};
    return !g_strv_contains(others, setting->name);
}

static gboolean holds_path(const VeilSetting *setting)
{
    return g_strcmp0(setting->placeholder, "FILE") == 0;
}

static char *find_folder(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_path_get_dirname(absolute);
}

/* ---- Writing ---- */

/* A file at or under the recipe's folder can move with it. */
static char *relate_path(const char *path, const char *folder)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *start = g_strconcat(folder, G_DIR_SEPARATOR_S, NULL);
    return g_strdup(absolute + (g_str_has_prefix(absolute, start) ? strlen(start) : 0));
}

static void add_settings(JsonBuilder *json, const char *part, const VeilSetting *settings,
                         gconstpointer values, const char *folder)
{
    veil_json_begin_object(json, part);
    for (const VeilSetting *setting = settings; setting->name != NULL; setting++) {
        g_auto(GStrv) texts = veil_setting_print(setting, values);
        if (texts[0] == NULL || !belongs(setting) || g_strcmp0(texts[0], setting->fallback) == 0)
            continue;
        g_autofree char *path = holds_path(setting) ? relate_path(texts[0], folder) : NULL;
        if (setting->type == VEIL_SETTING_TEXTS)
            veil_json_add_texts(json, setting->name, (const char *const *)texts);
        else
            veil_json_add_text(json, setting->name, path != NULL ? path : texts[0]);
    }
    json_builder_end_object(json);
}

gboolean veil_recipe_save(const char *path, const VeilTableSettings *table,
                          const VeilCohortSettings *cohort, GError **error)
{
    g_autofree char *folder = find_folder(path);
    g_autoptr(JsonBuilder) json = json_builder_new();
    json_builder_begin_object(json);
    veil_json_add_text(json, "format", FORMAT);
    veil_json_add_count(json, "version", VERSION);
    add_settings(json, "table", veil_table_settings, table, folder);
    add_settings(json, "cohort", veil_cohort_settings, cohort, folder);
    json_builder_end_object(json);
    g_autofree char *text = veil_json_to_text(json, TRUE);
    /* Written as patient data, since a filter may name a patient. */
    return veil_file_write(path, text, strlen(text), VEIL_FILE_PATIENT_DATA, error);
}

/* ---- Reading ---- */

static gboolean refuse(const Recipe *recipe, GError **error)
{
    return veil_fail(error, VEIL_ERROR_INPUT,
                     _("“%s” is not a recipe, or is damaged. Save one from the import preview."),
                     recipe->name);
}

/* Numbers are allowed, for recipes written by hand. NULL for anything but these and text. */
static char *get_text(JsonNode *node)
{
    const GType type = json_node_get_value_type(node);
    if (type == G_TYPE_STRING)
        return json_node_dup_string(node);
    return type == G_TYPE_INT64 ? json_to_string(node, FALSE) : NULL;
}

static gboolean merge_value(const Recipe *recipe, const VeilSetting *setting, JsonNode *node,
                            gpointer values, GError **error)
{
    g_autofree char *text = get_text(node);
    if (text == NULL)
        return refuse(recipe, error);
    g_autofree char *path =
        holds_path(setting) ? g_canonicalize_filename(text, recipe->folder) : NULL;
    if (veil_setting_parse(setting, values, path != NULL ? path : text, error))
        return TRUE;
    g_prefix_error(error, _("In the recipe “%s”: "), recipe->name);
    return FALSE;
}

static gboolean merge_setting(const Recipe *recipe, const VeilSetting *setting, JsonNode *node,
                              gpointer values, GError **error)
{
    veil_setting_reset(setting, values);
    if (!JSON_NODE_HOLDS_ARRAY(node) || setting->type != VEIL_SETTING_TEXTS)
        return merge_value(recipe, setting, node, values, error);
    JsonArray *items = json_node_get_array(node);
    for (guint i = 0; i < json_array_get_length(items); i++)
        if (!merge_value(recipe, setting, json_array_get_element(items, i), values, error))
            return FALSE;
    return TRUE;
}

static gboolean merge_part(const Recipe *recipe, JsonNode *part, const VeilSetting *settings,
                           gpointer values, GError **error)
{
    if (part == NULL || !JSON_NODE_HOLDS_OBJECT(part))
        return refuse(recipe, error);
    JsonObjectIter members;
    const char *name = NULL;
    JsonNode *node = NULL;
    json_object_iter_init_ordered(&members, json_node_get_object(part));
    while (json_object_iter_next_ordered(&members, &name, &node)) {
        const VeilSetting *setting = veil_settings_find(settings, name);
        if (setting == NULL || !belongs(setting))
            return veil_fail(error, VEIL_ERROR_INPUT,
                             _("The recipe “%s” has the setting “%s”, which this version of "
                               "Graphveil does not know. Correct it, or update Graphveil."),
                             recipe->name, name);
        if ((recipe->given == NULL || !g_strv_contains(recipe->given, name)) &&
            !merge_setting(recipe, setting, node, values, error))
            return FALSE;
    }
    return TRUE;
}

static JsonObject *read_document(const Recipe *recipe, const char *path, GError **error)
{
    GStatBuf status;
    g_autofree char *text = NULL;
    gsize length = 0;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return veil_fail_null(error, VEIL_ERROR_INPUT, _("Cannot read the recipe “%s”: %s."),
                              recipe->name, g_strerror(errno));
    if (S_ISREG(status.st_mode) && status.st_size <= MAX_BYTES)
        g_file_get_contents(path, &text, &length, NULL);
    JsonObject *object = text != NULL ? veil_json_parse_object(text, length) : NULL;
    if (object == NULL)
        refuse(recipe, error);
    return object;
}

static gboolean check_version(const Recipe *recipe, JsonObject *object, GError **error)
{
    JsonNode *format = json_object_get_member(object, "format");
    JsonNode *version = json_object_get_member(object, "version");
    g_autofree char *name = format != NULL ? get_text(format) : NULL;
    if (g_strcmp0(name, FORMAT) != 0 || version == NULL ||
        json_node_get_value_type(version) != G_TYPE_INT64 || json_node_get_int(version) < 1)
        return refuse(recipe, error);
    return json_node_get_int(version) <= VERSION ||
           veil_fail(error, VEIL_ERROR_INPUT,
                     _("The recipe “%s” was saved by a newer version of Graphveil. Update "
                       "Graphveil to use it."),
                     recipe->name);
}

/* Whether a setting's `text` starts with that column, as "ICU=1" does with ICU. */
static gboolean is_about(const char *text, const char *column)
{
    return g_str_has_prefix(text, column) && strspn(text + strlen(column), "=!<>") > 0;
}

static void remove_items(JsonObject *table, const char *name, const char *outcome)
{
    JsonNode *node = json_object_get_member(table, name);
    JsonArray *items =
        node != NULL && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    for (guint i = items != NULL ? json_array_get_length(items) : 0; i-- > 0;) {
        g_autofree char *text = get_text(json_array_get_element(items, i));
        const char *colon = text != NULL && g_str_equal(name, "group") ? strchr(text, ':') : NULL;
        if (text != NULL && is_about(colon != NULL ? colon + 1 : text, outcome))
            json_array_remove_element(items, i);
    }
}

/* New patients have no outcome yet, so the steps that shape it are dropped. Conditions stay, as
 * they say who the model is for. */
static void forget_outcome(JsonObject *recipe)
{
    static const char *const lists[] = {"group", "rename", "type", "missing"};
    JsonNode *table = json_object_get_member(recipe, "table");
    JsonNode *cohort = json_object_get_member(recipe, "cohort");
    if (table == NULL || cohort == NULL || !JSON_NODE_HOLDS_OBJECT(table) ||
        !JSON_NODE_HOLDS_OBJECT(cohort))
        return;
    JsonNode *label = json_object_get_member(json_node_get_object(cohort), "label");
    g_autofree char *outcome = label != NULL ? get_text(label) : NULL;
    json_object_remove_member(json_node_get_object(table), "outcome-from");
    for (size_t i = 0; outcome != NULL && i < G_N_ELEMENTS(lists); i++)
        remove_items(json_node_get_object(table), lists[i], outcome);
}

gboolean veil_recipe_merge(const char *path, VeilTableSettings *table, VeilCohortSettings *cohort,
                           const char *const *given, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *folder = find_folder(path);
    const Recipe recipe = {name, folder, given};
    g_autoptr(JsonObject) object = read_document(&recipe, path, error);
    if (object == NULL)
        return FALSE;
    if (cohort == NULL)
        forget_outcome(object);
    return check_version(&recipe, object, error) &&
           merge_part(&recipe, json_object_get_member(object, "table"), veil_table_settings, table,
                      error) &&
           (cohort == NULL || merge_part(&recipe, json_object_get_member(object, "cohort"),
                                         veil_cohort_settings, cohort, error));
}
