/* What a model knows of its columns: each one's type, and each number's centre and spread. */
#pragma once

#include "base/matrix.h"
#include "ranges/rows.h"

#define VEIL_SCALED_REACH 3.0F

/* In the column's own units. */
typedef struct {
    double centre;
    double spread;       /* for a bell-shaped column, its standard deviation */
    double centre_noise; /* a standard deviation; infinite if the centre may be anywhere */
    double reach; /* how far from the centre patients clearly lie, or 0; not in a model's file */
} VeilColumnScale;

/* A plain value that owns its members. All zeros for a model that was trained without ranges. */
typedef struct {
    VeilRanges *dictionary; /* no type is open */
    size_t number_count;
    VeilColumnScale *columns; /* for each number column */
} VeilScaler;

/* Takes a reference to `dictionary`. The scales start as zeros. */
VeilScaler veil_scaler_new(const VeilRanges *dictionary);
VeilScaler veil_scaler_copy(const VeilScaler *scaler);
void veil_scaler_clear(VeilScaler *scaler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilScaler, veil_scaler_clear)

/* How many spreads a value lies from the centre. Finite, unless the value is NaN. */
static inline double veil_scale_value(const VeilColumnScale *scale, double value)
{
    const double score = (value - scale->centre) / scale->spread;
    return CLAMP(score, -1e100, 1e100);
}

/* Sets `scaled` to a new matrix of a network's features: numbers within ± VEIL_SCALED_REACH, then
 * categories. A missing cell gives zeros. */
gboolean veil_scaler_apply(const VeilScaler *scaler, const VeilRows *rows, VeilMatrix *scaled,
                           VeilJob *job, GError **error);
