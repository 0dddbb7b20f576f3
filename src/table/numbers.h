/* The values of a number column. */
#pragma once

#include "table/rules.h"
#include "table/tally.h"

/* Sets the column's numbers, mean and count of values, unless a cell is ambiguous. Says in `rules`
 * what the cells showed about the decimal mark. Every spelling is a number or missing. */
void veil_column_fill_numbers(VeilColumn *column, const VeilTally *tally, VeilColumnRules *rules);

/* Sorts numbers, none of them NaN, and moves the different ones to the front. Returns how many. */
guint32 veil_sort_distinct(double *numbers, guint32 count);

/* Ascending order of doubles, for qsort() and bsearch(). */
int veil_compare_numbers(const void *a, const void *b);
