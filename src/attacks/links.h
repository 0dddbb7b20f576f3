/* Stealing links from a model. LinkTeller (Wu et al., 2022) nudges one patient's features at a time
 * and calls it a link wherever another patient's prediction moves most. */
#pragma once

#include "attacks/roc.h"
#include "methods/method.h"

/* A larger cohort is attacked within a connected part of this size. */
enum {
    VEIL_MAX_LINK_CANDIDATES = 1500
};

typedef enum {
    VEIL_LINK_ATTACK_QUERIES,  /* LinkTeller */
    VEIL_LINK_ATTACK_FEATURES, /* no model: who is nearest to whom */
    VEIL_LINK_ATTACK_ONE_SHOT, /* GAP only: the first hop's noisy sums, knowing all other links */
    VEIL_LINK_ATTACK_COUNT
} VeilLinkAttack;

typedef struct {
    VeilRoc roc; /* without points where the attack does not apply */
    double precision;
    double recall;
} VeilLinkScores;

typedef struct {
    double nudge;
    double density; /* how many links the attacker believes in, over the true number */
} VeilLinkAttacker;

/* A plain value that owns its parts. */
typedef struct {
    guint32 candidate_count; /* each is queried once */
    guint32 link_count;      /* among them; an undirected one counts once */
    double chance;           /* the precision of random guesses */
    VeilLinkScores attacks[VEIL_LINK_ATTACK_COUNT];
    VeilGraph *right; /* LinkTeller's guesses, as graphs on all the patients */
    VeilGraph *wrong;

    VeilGuarantee guarantee;      /* of the model */
    double epsilon_after_queries; /* infinite where answers carry no noise */
} VeilLinkOutcome;

void veil_link_outcome_clear(VeilLinkOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilLinkOutcome, veil_link_outcome_clear)

/* Trains the method, which must have a `query`, and attacks it. Fitting and attacking each advance
 * the job by the fit's `work`. Clear `outcome` afterwards, whatever this returns. */
gboolean veil_audit_links(const VeilMethod *method, const VeilFit *fit, VeilLinkAttacker attacker,
                          VeilLinkOutcome *outcome, GError **error);
