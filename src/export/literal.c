#include "export/literal.h"

#include "base/number.h"

enum {
    WRAP_COLUMN = 80
};

struct VeilSyntax {
    const char *null;
    const char *gap; /* a null in a vector */
    const char *truths[2];
    const char *object[2]; /* each pair is what comes before and after */
    const char *list[2];
    const char *vector[2]; /* a list of numbers or of texts */
    const char *escape[2]; /* around a character's code */
    int escape_digits;
    const char *binding;
    const char *end;
};

const VeilSyntax veil_syntax_javascript = {
    .null = "null",
    .gap = "null",
    .truths = {"false", "true"},
    .object = {"{", "}"},
    .list = {"[", "]"},
    .vector = {"[", "]"},
    .escape = {"\\u{", "}"},
    .escape_digits = 1,
    .binding = ": ",
    .end = ";",
};

const VeilSyntax veil_syntax_python = {
    .null = "None",
    .gap = "None",
    .truths = {"False", "True"},
    .object = {"{", "}"},
    .list = {"[", "]"},
    .vector = {"[", "]"},
    .escape = {"\\U", ""},
    .escape_digits = 8,
    .binding = ": ",
    .end = "",
};

const VeilSyntax veil_syntax_r = {
    .null = "NULL",
    .gap = "NA",
    .truths = {"FALSE", "TRUE"},
    .object = {"list(", ")"},
    .list = {"list(", ")"},
    .vector = {"c(", ")"},
    .escape = {"\\U{", "}"},
    .escape_digits = 1,
    .binding = " = ",
    .end = "",
};

typedef struct {
    const VeilSyntax *syntax;
    GString *text;
    gsize line_start;
    int depth;
} Writer;

static void write_node(Writer *writer, JsonNode *node);

static void start_line(Writer *writer)
{
    writer->line_start = writer->text->len;
    g_string_append_printf(writer->text, "\n%*s", 2 * writer->depth, "");
}

static void write_text(const Writer *writer, const char *text)
{
    const VeilSyntax *syntax = writer->syntax;
    g_string_append_c(writer->text, '"');
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        if (g_ascii_isprint(*at) && strchr("\"\\<", *at) == NULL)
            g_string_append_c(writer->text, *at);
        else
            g_string_append_printf(writer->text, "%s%0*x%s", syntax->escape[0],
                                   syntax->escape_digits, g_utf8_get_char(at), syntax->escape[1]);
    }
    g_string_append_c(writer->text, '"');
}

static void write_array(Writer *writer, JsonArray *array)
{
    const guint count = json_array_get_length(array);
    const gboolean is_flat = count == 0 || json_array_get_null_element(array, 0) ||
                             JSON_NODE_HOLDS_VALUE(json_array_get_element(array, 0));
    const char *const *brackets = is_flat ? writer->syntax->vector : writer->syntax->list;
    g_string_append(writer->text, brackets[0]);
    writer->depth++;
    for (guint i = 0; i < count; i++) {
        g_string_append(writer->text, i > 0 ? "," : "");
        if (!is_flat || writer->text->len - writer->line_start > WRAP_COLUMN)
            start_line(writer);
        else if (i > 0)
            g_string_append_c(writer->text, ' ');
        if (json_array_get_null_element(array, i))
            g_string_append(writer->text, writer->syntax->gap);
        else
            write_node(writer, json_array_get_element(array, i));
    }
    writer->depth--;
    g_string_append(writer->text, brackets[1]);
}

static void write_object(Writer *writer, JsonObject *object)
{
    g_autoptr(GList) names = json_object_get_members(object);
    g_string_append(writer->text, writer->syntax->object[0]);
    writer->depth++;
    for (const GList *name = names; name != NULL; name = name->next) {
        g_string_append(writer->text, name != names ? "," : "");
        start_line(writer);
        write_text(writer, name->data);
        g_string_append(writer->text, writer->syntax->binding);
        write_node(writer, json_object_get_member(object, name->data));
    }
    writer->depth--;
    g_string_append(writer->text, writer->syntax->object[1]);
}

static void write_node(Writer *writer, JsonNode *node)
{
    if (JSON_NODE_HOLDS_OBJECT(node))
        write_object(writer, json_node_get_object(node));
    else if (JSON_NODE_HOLDS_ARRAY(node))
        write_array(writer, json_node_get_array(node));
    else if (JSON_NODE_HOLDS_NULL(node))
        g_string_append(writer->text, writer->syntax->null);
    else if (json_node_get_value_type(node) == G_TYPE_STRING)
        write_text(writer, json_node_get_string(node));
    else if (json_node_get_value_type(node) == G_TYPE_BOOLEAN)
        g_string_append(writer->text, writer->syntax->truths[json_node_get_boolean(node)]);
    else
        g_string_append(writer->text, veil_number_print(json_node_get_double(node)).text);
}

char *veil_literal_write(JsonObject *object, const VeilSyntax *syntax)
{
    Writer writer = {.syntax = syntax, .text = g_string_new(NULL)};
    write_object(&writer, object);
    return g_string_free(g_string_append(writer.text, syntax->end), FALSE);
}
