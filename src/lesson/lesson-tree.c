#include "lesson/lesson-tree.h"

#include "base/error.h"
#include "base/i18n.h"

/* A lesson, its steps, and their parts. */
enum {
    MOST_DEPTH = 3
};

typedef struct {
    VeilLessonNode *top;
    VeilLessonNode *open[MOST_DEPTH];
    guint depth;
    guint line;     /* that is being read */
    guint tag_line; /* on which the latest tag began */
} Reader;

void veil_lesson_node_free(VeilLessonNode *node)
{
    g_free(node->name);
    g_strfreev(node->attributes);
    g_strfreev(node->values);
    g_string_free(node->text, TRUE);
    g_ptr_array_unref(node->children);
    g_free(node);
}

const char *veil_lesson_node_get(const VeilLessonNode *node, const char *attribute)
{
    for (guint i = 0; node->attributes[i] != NULL; i++)
        if (g_str_equal(node->attributes[i], attribute))
            return node->values[i];
    return NULL;
}

static void on_start(G_GNUC_UNUSED GMarkupParseContext *context, const char *name,
                     const char **attributes, const char **values, gpointer data, GError **error)
{
    Reader *reader = data;
    if (reader->depth == MOST_DEPTH || (reader->depth == 0 && reader->top != NULL)) {
        veil_fail(error, VEIL_ERROR_INPUT, _("<%s> does not belong here."), name);
        return;
    }
    VeilLessonNode *node = g_new(VeilLessonNode, 1);
    *node = (VeilLessonNode){
        .name = g_strdup(name),
        .line = reader->tag_line,
        .attributes = g_strdupv((char **)attributes),
        .values = g_strdupv((char **)values),
        .text = g_string_new(NULL),
        .children = g_ptr_array_new_with_free_func((GDestroyNotify)veil_lesson_node_free),
    };
    if (reader->depth > 0)
        g_ptr_array_add(reader->open[reader->depth - 1]->children, node);
    else
        reader->top = node;
    reader->open[reader->depth++] = node;
}

static gboolean ends_in_space(const GString *text)
{
    return text->len > 0 && text->str[text->len - 1] == ' ';
}

static void on_end(G_GNUC_UNUSED GMarkupParseContext *context, G_GNUC_UNUSED const char *name,
                   gpointer data, G_GNUC_UNUSED GError **error)
{
    Reader *reader = data;
    GString *text = reader->open[--reader->depth]->text;
    if (ends_in_space(text))
        g_string_truncate(text, text->len - 1);
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *part, gsize length,
                    gpointer data, G_GNUC_UNUSED GError **error)
{
    const Reader *reader = data;
    GString *text = reader->depth > 0 ? reader->open[reader->depth - 1]->text : NULL;
    for (gsize i = 0; text != NULL && i < length; i++) {
        if (part[i] != ' ' && !g_ascii_iscntrl(part[i]))
            g_string_append_c(text, part[i]);
        else if (text->len > 0 && !ends_in_space(text))
            g_string_append_c(text, ' ');
    }
}

/* GMarkup's own count of lines runs ahead at the end of one, so it is fed a line or a tag at a
 * time.
 */
static gboolean feed(Reader *reader, GMarkupParseContext *context, const char *text, gsize length,
                     GError **error)
{
    for (gsize start = 0, end = 0; start < length; start = end) {
        for (end = start + 1; end < length && text[end] != '<' && text[end - 1] != '\n';)
            end++;
        reader->line += start > 0 && text[start - 1] == '\n';
        if (text[start] == '<')
            reader->tag_line = reader->line;
        if (!g_utf8_validate_len(text + start, end - start, NULL))
            return veil_fail(error, VEIL_ERROR_INPUT,
                             _("This is not UTF-8 text. Save the lesson as UTF-8."));
        if (!g_markup_parse_context_parse(context, text + start, (gssize)(end - start), error))
            return FALSE;
    }
    return g_markup_parse_context_end_parse(context, error);
}

VeilLessonNode *veil_lesson_tree_read(const char *file, GBytes *bytes, GError **error)
{
    static const GMarkupParser parser = {on_start, on_end, on_text, NULL, NULL};
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    Reader reader = {.line = 1};
    gsize length = 0;
    const char *text = g_bytes_get_data(bytes, &length);
    if (length >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        text += 3;
        length -= 3;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &reader, NULL);
    if (feed(&reader, context, text, length, &cause) && reader.top != NULL)
        return reader.top;
    g_clear_pointer(&reader.top, veil_lesson_node_free);
    const char *message = cause != NULL ? cause->message : _("A lesson begins with <lesson>.");
    const char *colon =
        cause != NULL && cause->domain == G_MARKUP_ERROR ? strstr(message, ": ") : NULL;
    veil_fail_on_line(error, file, reader.line, colon != NULL ? colon + 2 : message);
    return NULL;
}
