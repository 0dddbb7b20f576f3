/* One column of a stand-in: the cells into which it is cut, and the noisy share of each. */
#pragma once

#include "stand-in/purse.h"

typedef struct {
    guint32 cell_count; /* a cell of this number stands for a blank */
    GStrv levels;       /* NULL for a number that is cut into VEIL_RANGE_CELLS */
    gboolean is_ordered;
    gboolean has_unsure_levels; /* nobody declared them, so some may not occur at all */
    double low;                 /* of a number: the outer edges of its cells */
    double high;
    gboolean is_whole;
    gboolean seems_whole; /* too noisy to be sure, so it is rounded only if that does no harm */

    guint16 *real_cells; /* for each real patient. All else here is public, or has noise. */

    double *shares; /* among the patients who are not blank */
    double blank_share;
    double *piles; /* of a number: for each cell, how many patients share one value there, or 0 */
    double deviation; /* of the noise in a count */
} VeilMargin;

void veil_margin_clear(VeilMargin *margin);

/* Of a number, which may be NaN or out of range. */
guint16 veil_margin_find_cell(const VeilMargin *margin, double number);
/* The reverse, for a place counted in cells. It is rounded as the column is. */
double veil_margin_find_number(const VeilMargin *margin, double place);

/* The cells between two whole numbers cannot be told apart, so each gets their mean value. */
void veil_margin_merge_ties(const VeilMargin *margin, double *values);

/* How much of the budget it needs, beside other columns. */
double veil_margin_weigh(const VeilMargin *margin);

/* Spends `share`, or by rounding a little less, and sets the noisy members. `count` is the noisy
 * number of the `patient_count` real patients. */
void veil_margin_measure(VeilMargin *margin, guint32 patient_count, double count, double share,
                         VeilPurse *purse);
