/* The figures of a stand-in's rehearsal. Each says in print that it is not private, and no CSV
 * holds a patient's row, whether real or made up. */
#pragma once

#include "draw/figure.h"
#include "fidelity/rehearsal.h"

/* Each column's distribution, the stand-in's over the real one, in the table's order. Of more than
 * `most` columns, it draws those that are furthest off; 0 means all. */
VeilFigure *veil_stand_in_columns_figure_new(const VeilStandInRehearsal *rehearsal, guint most);

/* The real correlations beside the stand-in's. */
VeilFigure *veil_stand_in_correlations_figure_new(const VeilStandInRehearsal *rehearsal);

/* Both graphs side by side, from veil_twin_graphs_lay_out(). One without positions stays empty. */
VeilFigure *veil_stand_in_graphs_figure_new(const VeilStandInRehearsal *rehearsal,
                                            const VeilPositions *real, const VeilPositions *made);

/* Charts: homophily against k, and both models' ROC curves, which need the trial. */
VeilFigure *veil_stand_in_homophily_figure_new(const VeilStandInRehearsal *rehearsal);
VeilFigure *veil_stand_in_model_figure_new(const VeilStandInRehearsal *rehearsal);
