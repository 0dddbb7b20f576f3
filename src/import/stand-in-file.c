#include "import/stand-in-file.h"

#include "base/error.h"
#include "base/i18n.h"
#include "io/bytes.h"

#define SEAL_FORMAT "<!-- sha256 %s -->\n"

enum {
    SEAL_LENGTH = sizeof SEAL_FORMAT - sizeof "%s" + 64
};

static char *make_seal(const char *text, gsize length)
{
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, length);
    return g_strdup_printf(SEAL_FORMAT, digest);
}

void veil_stand_in_seal_graph(GString *xml)
{
    g_autofree char *seal = make_seal(xml->str, xml->len);
    g_string_append(xml, seal);
}

static gboolean is_sealed(GBytes *bytes)
{
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size < SEAL_LENGTH)
        return FALSE;
    g_autofree char *seal = make_seal(text, size - SEAL_LENGTH);
    return memcmp(seal, text + size - SEAL_LENGTH, SEAL_LENGTH) == 0;
}

/* `error` is why the card could not be read, or NULL if it was written for other bytes. */
static gpointer note_doubt(const GError *error, GPtrArray *notes)
{
    if (notes != NULL)
        veil_add_note(notes, "%s %s",
                      error != NULL ? error->message
                                    : _("This file has a stand-in’s card, but is not the file that "
                                        "the card was written for: it was changed or replaced."),
                      _("Its patients are treated as real."));
    return NULL;
}

VeilStandInCard *veil_stand_in_find_card(const char *path, GBytes *bytes, GPtrArray *notes)
{
    g_autofree char *card_path = veil_stand_in_card_dup_path(path);
    if (!g_file_test(card_path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *name = g_filename_display_basename(card_path);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) text = veil_bytes_read(card_path, NULL, &error);
    g_autoptr(VeilStandInCard) card =
        text != NULL ? veil_stand_in_card_from_text(g_bytes_get_data(text, NULL),
                                                    g_bytes_get_size(text), name, &error)
                     : NULL;
    return card != NULL && veil_stand_in_card_matches(card, bytes) ? g_steal_pointer(&card)
                                                                   : note_doubt(error, notes);
}

VeilStandInCard *veil_stand_in_find_graph_card(const VeilTable *table, GBytes *bytes,
                                               GPtrArray *notes)
{
    const char *text = veil_table_get_fact(table, "card");
    if (text == NULL)
        return NULL;
    g_autoptr(GError) error = NULL;
    VeilStandInCard *card =
        is_sealed(bytes) ? veil_stand_in_card_from_text(text, strlen(text), table->name, &error)
                         : NULL;
    return card != NULL ? card : note_doubt(error, notes);
}
