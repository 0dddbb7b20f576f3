/* A stand-in's rehearsal, live: its graph settling beside the real one, its columns, correlations
 * and homophily, and a model's result, each with a sentence under it. It works in the background,
 * starts only while it is on show, and keeps the last pictures until the next are ready.
 *
 * Signal: "changed", when a rehearsal has begun, moved on, ended or failed. */
#pragma once

#include "draw/figure.h"
#include "fidelity/rehearsal.h"

#include <adwaita.h>

#define VEIL_TYPE_STAND_IN_VIEW (veil_stand_in_view_get_type())
G_DECLARE_FINAL_TYPE(VeilStandInView, veil_stand_in_view, VEIL, STAND_IN_VIEW, AdwBin)

/* Takes a reference. It may be called for every move of a slider: the newest call wins. */
void veil_stand_in_view_rehearse(VeilStandInView *self, const VeilRows *rows,
                                 const VeilStandInRehearsalSettings *settings);

/* Forgets the rows, and shows plain text in the figures' place. */
void veil_stand_in_view_show_message(VeilStandInView *self, const char *text);

/* The whole rehearsal of the newest call; NULL until there is one. */
const VeilStandInRehearsal *veil_stand_in_view_get_rehearsal(VeilStandInView *self);

/* Why the newest call gave none, or NULL. */
const char *veil_stand_in_view_get_failure(VeilStandInView *self);

/* Whether it is still rehearsing, or a graph is still settling. */
gboolean veil_stand_in_view_is_busy(VeilStandInView *self);

/* The figure on show, or NULL. The caller owns it. */
VeilFigure *veil_stand_in_view_make_figure(VeilStandInView *self);
