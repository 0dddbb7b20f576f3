/* What each column adds to an additive model's log odds. It comes from the released model alone. */
#pragma once

#include "release/released.h"

enum {
    VEIL_CURVE_POINTS = 41
};

typedef struct {
    const VeilRange *range;
    guint32 count;  /* of a curve's points, or of the listed categories */
    double *values; /* of a number at each point, rising evenly; NULL for categories */
    double *added;  /* `count` for each class, against the reference class */
    /* The standard deviation of what it adds, for the class where that is greatest. The model holds
     * no frequencies, so numbers count as bell-shaped and categories as equally common. */
    double importance;
} VeilEffect;

typedef struct {
    VeilReleased *released;
    guint32 reference; /* the first class; the second if the model's risk is of the first */
    GArray *columns;   /* VeilEffect, most important first; none for a hashed column */
} VeilEffects;

/* NULL unless the model is additive. */
VeilEffects *veil_effects_new(const VeilReleased *released);
void veil_effects_free(VeilEffects *effects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilEffects, veil_effects_free)

static inline const VeilEffect *veil_effects_get(const VeilEffects *effects, guint index)
{
    return &g_array_index(effects->columns, VeilEffect, index);
}

static inline double veil_effect_at(const VeilEffect *effect, guint32 label, guint32 point)
{
    return effect->added[(size_t)label * effect->count + point];
}

#define VEIL_EFFECTS_CSV_HEADER "column,importance,value,category,class,against,log_odds"

/* The caller frees it. */
char *veil_effects_to_csv(const VeilEffects *effects);
