#include "io/graph-text.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/number.h"

enum {
    OPENING_BYTES = 8192
};

const char *veil_graph_text_find_format(GBytes *text, const char *name)
{
    static const struct {
        const char *format;
        const char *suffix;
        const char *opening;
    } formats[] = {
        {"graphml", ".graphml", "(?s)^\\s*(<[?!].*)?<(\\w+:)?graphml[\\s>]"},
        {"gexf", ".gexf", "(?s)^\\s*(<[?!].*)?<gexf[\\s>]"},
        {"gml", ".gml", "(?m)^\\s*graph\\s*\\[\\s*(#|[a-z_]+[\\s[])"},
    };
    gsize length = 0;
    const char *data = g_bytes_get_data(text, &length);
    g_autofree char *opening = g_strndup(length > 0 ? data : "", MIN(length, OPENING_BYTES));
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_regex_match_simple(formats[i].opening, opening, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return formats[i].format;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (veil_file_has_suffix(name, formats[i].suffix))
            return formats[i].format;
    return NULL;
}

gboolean veil_graph_text_parse(const VeilGraphText *file, GBytes *text, const char *format,
                               GError **error)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(text, &length);
    if (!veil_check_memory(3.0 * (double)length, _("Reading this graph"), error))
        return FALSE;
    if (!g_str_equal(format, "gml"))
        return veil_graph_text_parse_xml(file, data, length, error);
    g_autofree char *ended = g_strndup(length > 0 ? data : "", length);
    return veil_graph_text_parse_gml(file, ended, error);
}

gboolean veil_graph_text_fail(const VeilGraphText *file, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return veil_fail_on_line(error, file->name, *file->line, cause);
}

gboolean veil_graph_text_check_edges(const VeilGraphText *file, size_t count, GError **error)
{
    return count <= VEIL_MAX_EDGES ||
           veil_fail(error, VEIL_ERROR_LIMIT,
                     _("“%s” has more than %s edges, which is the limit. Save fewer edges."),
                     file->name, veil_number_show_count(VEIL_MAX_EDGES).text);
}
