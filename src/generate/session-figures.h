/* Every figure of a session, with its caption. */
#pragma once

#include "draw/figure.h"
#include "generate/session.h"

typedef enum {
    VEIL_BENCH_GALLERY,
    VEIL_BENCH_DEGREE,
    VEIL_BENCH_CLUSTERING,
    VEIL_BENCH_SPECTRUM,
    VEIL_BENCH_LOSS,
    VEIL_BENCH_EPSILON_DEGREE,
    VEIL_BENCH_EPSILON_GNN,
    VEIL_BENCH_SCORES,
    VEIL_BENCH_FIGURE_COUNT
} VeilBenchFigure;

/* For the command line; NULL past the last. */
const char *veil_bench_figure_name_at(guint figure);

static inline gboolean veil_bench_figure_needs_sweep(VeilBenchFigure figure)
{
    return figure == VEIL_BENCH_EPSILON_DEGREE || figure == VEIL_BENCH_EPSILON_GNN;
}

/* NULL while there is nothing to draw; the summary then says why. All but the gallery and the
 * scores are charts. */
VeilFigure *veil_bench_figure_new(const VeilGenerationSession *session, VeilBenchFigure figure);

/* What the figure shows, and its small print, which may be NULL. The caller frees both. */
char *veil_bench_figure_summarise(const VeilGenerationSession *session, VeilBenchFigure figure);
char *veil_bench_figure_note(const VeilGenerationSession *session, VeilBenchFigure figure);
