#include "app/widgets/name-search.h"

#include <string.h>

static gboolean ends_name(char letter)
{
    return letter == '\0' || strchr(" ,;|\t\r\n\"", letter) != NULL;
}

gboolean veil_search_finds_name(const char *search, const char *name)
{
    g_autofree char *list = g_strstrip(g_utf8_casefold(search, -1));
    g_autofree char *folded = g_utf8_casefold(name, -1);
    const size_t length = strlen(folded);
    for (const char *at = list; length > 0 && (at = strstr(at, folded)) != NULL; at++)
        if ((at == list || ends_name(at[-1])) && ends_name(at[length]))
            return TRUE;
    return strstr(folded, list) != NULL;
}
