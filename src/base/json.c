#include "base/json.h"

#include <math.h>

void veil_json_add_null(JsonBuilder *json, const char *name)
{
    json_builder_add_null_value(json_builder_set_member_name(json, name));
}

void veil_json_add_number(JsonBuilder *json, const char *name, double value)
{
    if (isfinite(value))
        json_builder_add_double_value(json_builder_set_member_name(json, name), value);
    else
        veil_json_add_null(json, name);
}

void veil_json_add_count(JsonBuilder *json, const char *name, guint64 count)
{
    json_builder_add_int_value(json_builder_set_member_name(json, name), (gint64)count);
}

void veil_json_add_flag(JsonBuilder *json, const char *name, gboolean flag)
{
    json_builder_add_boolean_value(json_builder_set_member_name(json, name), flag);
}

/* File names need not be UTF-8, but JSON must. */
static void add_valid_text(JsonBuilder *json, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_builder_add_string_value(json, valid);
}

void veil_json_add_text(JsonBuilder *json, const char *name, const char *text)
{
    if (text != NULL)
        add_valid_text(json_builder_set_member_name(json, name), text);
    else
        veil_json_add_null(json, name);
}

void veil_json_add_texts(JsonBuilder *json, const char *name, const char *const *texts)
{
    veil_json_begin_array(json, name);
    for (; texts != NULL && *texts != NULL; texts++)
        add_valid_text(json, *texts);
    json_builder_end_array(json);
}

void veil_json_begin_object(JsonBuilder *json, const char *name)
{
    json_builder_begin_object(json_builder_set_member_name(json, name));
}

void veil_json_begin_array(JsonBuilder *json, const char *name)
{
    json_builder_begin_array(json_builder_set_member_name(json, name));
}

void veil_json_mend_exponents(GString *text)
{
    gboolean is_quoted = FALSE;
    gboolean is_escaped = FALSE;
    gboolean is_exponent = FALSE;
    gsize kept = 0;
    for (gsize i = 0; i < text->len; i++) {
        const char *at = text->str + i;
        if (is_exponent && at[0] == '.' && at[1] == '0' && !g_ascii_isdigit(at[2])) {
            is_exponent = FALSE;
            i++;
            continue;
        }
        is_quoted ^= *at == '"' && !is_escaped;
        is_escaped = *at == '\\' && !is_escaped;
        is_exponent = is_exponent ? g_ascii_isdigit(*at) || *at == '+' || *at == '-'
                                  : *at == 'e' && !is_quoted;
        text->str[kept++] = *at;
    }
    g_string_truncate(text, kept);
}

char *veil_json_to_text(JsonBuilder *json, gboolean indented)
{
    g_autoptr(JsonNode) root = json_builder_get_root(json);
    g_autofree char *document = json_to_string(root, indented);

    /* JSON-GLib leaves the last control character unescaped, which other readers refuse. */
    GString *text = g_string_new(document);
    g_string_replace(text, "\x1f", "\\u001f", 0);
    veil_json_mend_exponents(text);
    return g_string_free(text, FALSE);
}
