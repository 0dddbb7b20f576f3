/* A stand-in's card: one that is read must read again after it is written. */
#include "fuzz.h"

#include "privacy/stand-in-card.h"

static void run(const VeilFuzzInput *input)
{
    GError *error = NULL;
    g_autoptr(VeilStandInCard) card = veil_stand_in_card_from_text(
        g_bytes_get_data(input->file, NULL), g_bytes_get_size(input->file), "card", &error);
    if (!VEIL_FUZZ_TRY(card, &error))
        return;
    veil_fuzz_accepted++;
    veil_fuzz_take_text(veil_stand_in_card_describe_promise(card));
    g_autofree char *text = veil_stand_in_card_to_text(card);
    g_autoptr(VeilStandInCard) again =
        veil_stand_in_card_from_text(text, strlen(text), "card", NULL);
    g_assert_nonnull(again);
    g_assert_cmpstr(again->digest, ==, card->digest);
}

const VeilFuzzTarget veil_fuzz_card = {.name = "card", .run = run};
