/* The graph of the method `anchor`: patients link to a few noisy prototypes, never to each other.
 */
#pragma once

#include "base/shared.h"
#include "methods/method.h"

enum {
    VEIL_ANCHOR_LINKS = 3
};

/* A patient's nearest anchors. The weights add to 1; with only two anchors, the last is 0. */
typedef struct {
    guint32 anchors[VEIL_ANCHOR_LINKS];
    float weights[VEIL_ANCHOR_LINKS];
} VeilAnchorLinks;

/* Immutable once fitted, and counted by reference. The links read each patient's own row, so they
 * are not private. */
typedef struct {
    guint32 count;
    guint32 per_class;
    guint32 patient_count;
    VeilAnchorLinks links[];
} VeilAnchors;

extern const VeilMethod veil_method_anchor;

/* The network reads a patient's row, their anchors' mean and their anchors' vote. */
static inline size_t veil_anchors_count_inputs(size_t feature_count, guint32 class_count)
{
    return 2 * feature_count + class_count;
}

/* Whether stored anchors could have come from a fit to such patients. */
gboolean veil_anchors_fit(VeilMatrix prototypes, VeilMatrix votes, size_t feature_count,
                          guint32 class_count);

/* Those of a fitted model, which owns them; NULL for another method. */
static inline const VeilAnchors *veil_anchors_of_model(const VeilModel *model)
{
    return model->method == &veil_method_anchor ? model->state : NULL;
}

static inline gint32 veil_anchor_get_class(const VeilAnchors *anchors, guint32 anchor)
{
    return (gint32)(anchor / anchors->per_class);
}

VEIL_DECLARE_SHARED(VeilAnchors, veil_anchors)
