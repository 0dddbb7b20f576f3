/* The figures of the audits of links and with canaries. The first two are charts (draw/chart.h). */
#pragma once

#include "audit/probe.h"
#include "draw/figure.h"
#include "graph/layout.h"

/* The ROC curves of the attacks on the result at `index`, beside chance. Empty for VEIL_UNSET. */
VeilFigure *veil_links_figure_new(const VeilProbe *probe, guint index, gboolean is_log);

/* The lower bound against the claimed epsilon. Each chart point's `id` is its result's index. */
VeilFigure *veil_canary_figure_new(const VeilProbe *probe);

/* LinkTeller's right and wrong guesses on the population graph (picture/graph-sheet.h); as CSV,
 * every guess. */
VeilFigure *veil_guesses_figure_new(const VeilProbe *probe, guint index,
                                    const VeilPositions *positions);

/* How to read that figure. The caller frees it. */
char *veil_guesses_describe_key(const VeilLinkOutcome *links);
