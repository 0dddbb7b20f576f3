#include "base/replace.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"

#include <gio/gio.h>

enum {
    START_LENGTH = 1 << 16
};

typedef struct {
    const char *start;
    const char *refusal;
    gboolean is_always_kept; /* its contents cannot be made again */
} Kind;

/* The last matches everything. */
static const Kind kinds[] = {
    {VEIL_PROJECT_START, N_("It is a Graphveil project."), TRUE},
    {VEIL_LEDGER_START, N_("It is a ledger of releases."), TRUE},
    {VEIL_MODEL_START, N_("It is a released model."), FALSE},
    {VEIL_STAND_IN_CARD_START, N_("It is a stand-in’s card."), FALSE},
    {VEIL_RECIPE_START, N_("It is a recipe for an import."), FALSE},
    {VEIL_STATISTICS_START, N_("It is a statistics file."), FALSE},
    {"", N_("It is a file of another kind, not an earlier result of this command."), FALSE},
};

static gboolean has_start(const GString *text, const char *start)
{
    g_autoptr(GRegex) pattern = g_regex_new(start, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_assert(pattern != NULL);
    return g_regex_match_full(pattern, text->str, (gssize)text->len, 0, G_REGEX_MATCH_ANCHORED,
                              NULL, NULL);
}

/* NULL if the file cannot be read. */
static GString *read_start(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, NULL);
    g_autofree char *bytes = g_malloc(START_LENGTH);
    gsize length = 0;
    return stream != NULL && g_input_stream_read_all(G_INPUT_STREAM(stream), bytes, START_LENGTH,
                                                     &length, NULL, NULL)
               ? g_string_new_len(bytes, (gssize)length)
               : NULL;
}

/* Why the file's contents must stay, or NULL. */
static const char *judge_contents(const char *path, const char *own_start)
{
    g_autoptr(GString) text = read_start(path);
    if (text == NULL)
        return _("It cannot be read, so there is no telling what would be lost.");
    if (text->len == 0 || (own_start != NULL && has_start(text, own_start)))
        return NULL;
    const Kind *kind = kinds;
    while (!has_start(text, kind->start))
        kind++;
    return own_start != NULL || kind->is_always_kept ? _(kind->refusal) : NULL;
}

static gboolean refuse(const char *path, const char *reason, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    /* Translators: the second %s is a sentence, such as “It is a released model.” */
    return veil_fail(error, VEIL_ERROR_OUTPUT,
                     _("The result would replace “%s”. %s Choose another name."), name, reason);
}

gboolean veil_check_replaceable(const char *path, const char *own_start, const char *const *inputs,
                                GError **error)
{
    /* Inputs are checked first: opening and closing the ledger here would drop our locks on it. */
    for (; !veil_file_is_stream(path) && *inputs != NULL; inputs++)
        if (veil_file_would_be_same(path, *inputs))
            return refuse(path, _("It is in use as an input."), error);
    if (!veil_file_check_writable(path, error))
        return FALSE;
    const char *reason =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? judge_contents(path, own_start) : NULL;
    return reason == NULL || refuse(path, reason, error);
}
