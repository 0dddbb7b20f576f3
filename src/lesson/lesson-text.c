#include "lesson/lesson-text.h"

#include "base/error.h"
#include "base/i18n.h"

static void clear_piece(gpointer piece)
{
    g_free(((VeilTextPiece *)piece)->text);
}

static void add_plain(GArray *pieces, const char *text, size_t length)
{
    const VeilTextPiece piece = {.text = g_strndup(text, length)};
    g_array_append_val(pieces, piece);
}

static gboolean name_term(VeilTextPiece *piece, GError **error)
{
    char *bar = strrchr(piece->text, '|');
    const char *name = bar != NULL ? bar + 1 : piece->text;
    piece->term = veil_term_find(name);
    if (piece->term == NULL)
        return veil_fail(error, VEIL_ERROR_INPUT,
                         _("The glossary has no term “%s”. “graphveil-cli glossary” lists them."),
                         name);
    if (bar != NULL)
        *bar = '\0';
    return TRUE;
}

GArray *veil_lesson_text_split(const char *text, GError **error)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(VeilTextPiece));
    g_array_set_clear_func(pieces, clear_piece);
    while (*text != '\0') {
        const size_t plain = strcspn(text, "[{");
        if (plain > 0 || text[1] == text[0]) {
            add_plain(pieces, text, MAX(plain, 1));
            text += plain > 0 ? plain : 2;
            continue;
        }
        const char *end = strchr(text, *text == '[' ? ']' : '}');
        if (end == NULL)
            return veil_fail_null(
                error, VEIL_ERROR_INPUT,
                _("A “%c” is never closed. Close it, or double it to show the bracket."), *text);
        add_plain(pieces, text + 1, (size_t)(end - text - 1));
        VeilTextPiece *piece = &g_array_index(pieces, VeilTextPiece, pieces->len - 1);
        piece->is_value = *text == '{';
        if (!piece->is_value && !name_term(piece, error))
            return NULL;
        text = end + 1;
    }
    return g_steal_pointer(&pieces);
}
