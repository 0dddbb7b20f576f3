#include "base/json-read.h"

#include "base/json.h"

#include <math.h>

enum {
    MAX_DEPTH = 32
};

/* The parser recurses, so a run of brackets would overflow the stack. It also takes comments and
 * single quotes, behind which brackets could hide from this count, so those are refused. Of several
 * values in a row it would keep one and leak the rest. */
static gboolean is_one_shallow_object(const char *text, gsize length)
{
    int depth = 0;
    guint objects = 0;
    gboolean is_quoted = FALSE;
    for (gsize i = 0; i < length; i++) {
        if (depth == 0 && !g_ascii_isspace(text[i]) && (text[i] != '{' || ++objects > 1))
            return FALSE;
        if (is_quoted && text[i] == '\\')
            i++;
        else if (text[i] == '"')
            is_quoted = !is_quoted;
        else if (is_quoted)
            continue;
        else if (strchr("'/#=;", text[i]) != NULL)
            return FALSE;
        else
            depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
        if (depth > MAX_DEPTH)
            return FALSE;
    }
    return TRUE;
}

JsonObject *veil_json_parse_object(const char *text, gsize length)
{
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        length -= 3;
    }
    if (length == 0 || length > G_MAXINT || !g_utf8_validate_len(text, length, NULL) ||
        !is_one_shallow_object(text, length))
        return NULL;
    g_autoptr(GString) mended = g_string_new_len(text, (gssize)length);
    veil_json_mend_exponents(mended);
    g_autoptr(JsonParser) parser = json_parser_new();
    if (!json_parser_load_from_data(parser, mended->str, (gssize)mended->len, NULL))
        return NULL;
    JsonNode *root = json_parser_get_root(parser);
    return root != NULL && JSON_NODE_HOLDS_OBJECT(root) ? json_node_dup_object(root) : NULL;
}

static JsonNode *get_member(JsonObject *object, const char *name)
{
    return object != NULL ? json_object_get_member(object, name) : NULL;
}

double veil_json_node_get_number(JsonNode *node)
{
    const GType type = node != NULL ? json_node_get_value_type(node) : G_TYPE_INVALID;
    const double value =
        type == G_TYPE_DOUBLE || type == G_TYPE_INT64 ? json_node_get_double(node) : NAN;
    return isfinite(value) ? value : NAN;
}

/* An escape such as \ud800 can leave a text that is not UTF-8. */
static const char *get_text(JsonNode *node)
{
    const char *text = node != NULL && json_node_get_value_type(node) == G_TYPE_STRING
                           ? json_node_get_string(node)
                           : NULL;
    return text != NULL && g_utf8_validate(text, -1, NULL) ? text : NULL;
}

static JsonObject *get_object(JsonNode *node)
{
    return node != NULL && JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
}

double veil_json_get_number(JsonObject *object, const char *name)
{
    return veil_json_node_get_number(get_member(object, name));
}

const char *veil_json_get_text(JsonObject *object, const char *name)
{
    return get_text(get_member(object, name));
}

JsonObject *veil_json_get_object(JsonObject *object, const char *name)
{
    return get_object(get_member(object, name));
}

JsonArray *veil_json_get_array(JsonObject *object, const char *name)
{
    JsonNode *node = get_member(object, name);
    return node != NULL && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
}

GStrv veil_json_dup_texts(JsonObject *object, const char *name)
{
    JsonArray *array = veil_json_get_array(object, name);
    if (array == NULL)
        return NULL;
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (guint i = 0; i < json_array_get_length(array); i++) {
        const char *text = get_text(json_array_get_element(array, i));
        if (text == NULL)
            return NULL;
        g_strv_builder_add(texts, text);
    }
    return g_strv_builder_end(texts);
}

JsonObject *veil_json_array_get_object(JsonArray *array, guint index)
{
    return get_object(json_array_get_element(array, index));
}
