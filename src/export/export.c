#include "export/export.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/json-read.h"
#include "data/export-resources.h"
#include "export/calculator-words.h"
#include "export/literal.h"

enum {
    IOTA_SUBSCRIPT = 0x345, /* folds to a letter, so only once the accents are in order */
    LAST_CHARACTER = 0x10FFFF,
    FIRST_SYLLABLE = 0xAC00, /* of Hangul, which a formula decomposes */
    LAST_SYLLABLE = 0xD7A3,
};

static const struct {
    const char *suffix;
    const char *title;
    const char *source;
    const char *gap; /* what the data replaces in it */
    const VeilSyntax *syntax;
} formats[VEIL_EXPORT_FORMAT_COUNT] = {
    [VEIL_EXPORT_CALCULATOR] = {".html", N_("Calculator for a browser"), "calculator.js",
                                "{}; // @DATA@", &veil_syntax_javascript},
    [VEIL_EXPORT_PYTHON] = {".py", N_("Python scorer"), "scorer.py", "{}  # @DATA@",
                            &veil_syntax_python},
    [VEIL_EXPORT_R] = {".R", N_("R scorer"), "scorer.R", "{} # @DATA@", &veil_syntax_r},
};

const char *veil_export_format_suffix(VeilExportFormat format)
{
    return formats[format].suffix;
}

const char *veil_export_format_title(VeilExportFormat format)
{
    return _(formats[format].title);
}

gboolean veil_export_format_for_path(const char *path, VeilExportFormat *format, GError **error)
{
    for (VeilExportFormat tried = 0; tried < VEIL_EXPORT_FORMAT_COUNT; tried++) {
        if (veil_file_has_suffix(path, formats[tried].suffix)) {
            *format = tried;
            return TRUE;
        }
    }
    g_autofree char *name = g_filename_display_basename(path);
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("The ending of “%s” does not say what to export. End the name in .html for "
                       "a calculator, or in .py or .R for a scorer."),
                     name);
}

/* What veil_cell_fold() makes of each character that it changes, and the order of accents. */
static JsonObject *list_folding(void)
{
    JsonArray *from = json_array_new();
    JsonArray *to = json_array_new();
    JsonArray *marks = json_array_new();
    JsonArray *ranks = json_array_new();
    for (gunichar code = 0x80; code <= LAST_CHARACTER; code++) {
        if (!g_unichar_isprint(code) || (code >= FIRST_SYLLABLE && code <= LAST_SYLLABLE))
            continue;
        if (g_unichar_combining_class(code) != 0) {
            json_array_add_int_element(marks, code);
            json_array_add_int_element(ranks, g_unichar_combining_class(code));
        }
        char text[8] = "";
        g_unichar_to_utf8(code, text);
        /* Not veil_cell_fold() itself, which would drop a space that comes first. */
        g_autofree char *normal = g_utf8_normalize(text, -1, G_NORMALIZE_ALL);
        const char *iota = g_utf8_strchr(normal, -1, IOTA_SUBSCRIPT);
        g_autofree char *start = g_utf8_casefold(normal, iota != NULL ? iota - normal : -1);
        g_autofree char *folded = g_strconcat(start, iota, NULL);
        if (g_str_equal(folded, text))
            continue;
        for (const char *at = folded; *at != '\0'; at = g_utf8_next_char(at)) {
            json_array_add_int_element(from, code);
            json_array_add_int_element(to, g_utf8_get_char(at));
        }
    }
    JsonObject *folding = json_object_new();
    json_object_set_array_member(folding, "from", from);
    json_object_set_array_member(folding, "to", to);
    json_object_set_array_member(folding, "marks", marks);
    json_object_set_array_member(folding, "ranks", ranks);
    return folding;
}

static char *fill_template(const char *name, const char *gap, const char *filling)
{
    static gsize is_registered;
    if (g_once_init_enter(&is_registered)) {
        veil_export_register_resource();
        g_once_init_leave(&is_registered, TRUE);
    }
    g_autofree char *path = g_strconcat("/export/", name, NULL);
    g_autoptr(GBytes) bytes = g_resource_lookup_data(veil_export_get_resource(), path, 0, NULL);
    GString *text = g_string_new(g_bytes_get_data(bytes, NULL));
    const guint count = g_string_replace(text, gap, filling, 1);
    g_assert(count == 1);
    return g_string_free(text, FALSE);
}

char *veil_export_to_text(const VeilReleased *released, VeilExportFormat format)
{
    g_autofree char *file = veil_released_to_text(released);
    g_autoptr(JsonObject) model = veil_json_parse_object(file, strlen(file));
    if (format == VEIL_EXPORT_CALCULATOR)
        json_object_set_member(model, "words", veil_calculator_words_new(released));
    if (format == VEIL_EXPORT_R)
        json_object_set_object_member(model, "folding", list_folding());
    g_autofree char *data = veil_literal_write(model, formats[format].syntax);
    g_autofree char *script = fill_template(formats[format].source, formats[format].gap, data);
    return format == VEIL_EXPORT_CALCULATOR
               ? fill_template("calculator.html", "// @SCRIPT@\n", script)
               : g_steal_pointer(&script);
}

gboolean veil_export_save(const VeilReleased *released, const char *path, GError **error)
{
    VeilExportFormat format = VEIL_EXPORT_CALCULATOR;
    if (!veil_export_format_for_path(path, &format, error))
        return FALSE;
    g_autofree char *text = veil_export_to_text(released, format);
    return veil_file_write(path, text, strlen(text), VEIL_FILE_ORDINARY, error);
}
