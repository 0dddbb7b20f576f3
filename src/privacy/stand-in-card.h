/* The card that goes with a released stand-in. All of it is safe to share. Immutable and counted by
 * reference. docs/formats.md gives the format. */
#pragma once

#include "base/shared.h"
#include "privacy/guarantee.h"

/* In files, so it is the same in every language. */
#define VEIL_STAND_IN_NOTICE                                                                       \
    "THESE PATIENTS ARE MADE UP. No row is a real person. Graphveil drew them from noisy "         \
    "statistics of a real cohort. Use them for exploring, never for significance tests or care."

typedef struct {
    char *cohort; /* its name in the ledger */
    char *date;   /* ISO 8601, in UTC */
    VeilGuarantee guarantee;
    double epsilon_total; /* of the cohort's releases up to this one, at `delta_total` */
    double delta_total;
    double false_alarms; /* the odds: at this rate, no attack picks out more than `caught` */
    double caught;

    char *outcome;
    guint32 rows;
    GStrv columns;    /* with the outcome */
    GStrv categories; /* those of the columns that are not numbers */
    GStrv classes;    /* of the outcome */
    char *dictionary; /* what was declared of the other columns, as the text of a ranges file */
    double power;     /* from the noisy count */
    GStrv advice;     /* sentences, in the language of whoever released it */
    char *digest;     /* SHA-256 of the CSV, in hexadecimal */
} VeilStandInCard;

/* Empty; the caller fills it in. */
VeilStandInCard *veil_stand_in_card_new(void);
VEIL_DECLARE_SHARED(VeilStandInCard, veil_stand_in_card)

/* Where the card of the table at `path` lies: NAME.card.json for NAME.csv. The caller frees it. */
char *veil_stand_in_card_dup_path(const char *path);

/* Whether these are the very bytes that the card was written for. */
gboolean veil_stand_in_card_matches(const VeilStandInCard *card, GBytes *csv);

/* The promise in plain words. The caller frees it. */
char *veil_stand_in_card_describe_promise(const VeilStandInCard *card);

/* Adds the members from "notice" to "sha256". */
void veil_stand_in_card_add_json(const VeilStandInCard *card, JsonBuilder *json);

char *veil_stand_in_card_to_text(const VeilStandInCard *card);
/* Refuses a newer or damaged card by `name`. */
VeilStandInCard *veil_stand_in_card_from_text(const char *text, gsize length, const char *name,
                                              GError **error);
