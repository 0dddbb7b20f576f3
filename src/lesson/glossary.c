#include "lesson/glossary.h"

#include "base/i18n.h"

const VeilTerm *veil_term_find(const char *name)
{
    for (guint i = 0; veil_term_at(i) != NULL; i++)
        if (g_ascii_strcasecmp(veil_term_at(i)->name, name) == 0)
            return veil_term_at(i);
    return NULL;
}

static gboolean has_words(const char *text, GStrv words)
{
    g_autofree char *folded = g_utf8_casefold(text, -1);
    for (char **word = words; *word != NULL; word++)
        if (strstr(folded, *word) == NULL)
            return FALSE;
    return TRUE;
}

static int compare_terms(gconstpointer a, gconstpointer b, gpointer words)
{
    const char *first = _((*(const VeilTerm *const *)a)->title);
    const char *second = _((*(const VeilTerm *const *)b)->title);
    const int order = has_words(second, words) - has_words(first, words);
    g_autofree char *first_folded = g_utf8_casefold(first, -1);
    g_autofree char *second_folded = g_utf8_casefold(second, -1);
    return order != 0 ? order : g_utf8_collate(first_folded, second_folded);
}

GPtrArray *veil_glossary_search(const char *query)
{
    g_autofree char *valid = g_utf8_make_valid(query, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_auto(GStrv) words = g_strsplit(folded, " ", -1);
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; veil_term_at(i) != NULL; i++) {
        const VeilTerm *term = veil_term_at(i);
        g_autofree char *whole =
            g_strjoin(" ", term->name, _(term->title), _(term->sentence), NULL);
        if (has_words(whole, words))
            g_ptr_array_add(found, (gpointer)term);
    }
    g_ptr_array_sort_with_data(found, compare_terms, words);
    return found;
}
