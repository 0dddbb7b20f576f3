/* The audit of links: can an attacker who queries a model learn who is linked to whom? */
#pragma once

#include "attacks/links.h"
#include "audit/probe.h"
#include "graph/layout.h"

typedef struct {
    VeilStudySettings study;
    VeilLinkAttacker attacker;
} VeilLinkSettings;

/* method, epsilon, nudge and density. */
extern const VeilSetting veil_link_settings[];

/* Its results are VeilProbes, whose outcomes are VeilLinkOutcomes. Its figure shows the attacks'
 * ROC curves beside chance. */
extern const VeilAnalysis veil_links_analysis;

const char *veil_link_preset_name_at(guint index);
const char *veil_link_attack_title(VeilLinkAttack attack);

/* LinkTeller's right and wrong guesses on the population graph (picture/graph-sheet.h); as CSV,
 * every guess. */
VeilFigure *veil_guesses_figure_new(gconstpointer data, guint index,
                                    const VeilPositions *positions);

/* How to read that figure. The caller frees it. */
char *veil_guesses_describe_key(const VeilLinkOutcome *links);
