/* All parsing and printing of numbers. Files and commands are the same in every locale; only the
 * veil_number_show functions follow the user's. */
#pragma once

#include <glib.h>

/* Returned by value, so that it can be used in place: veil_number_print(x).text */
typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} VeilNumberText;

/* Accepts a whole, finite, decimal number with a point: no padding, hexadecimal, inf or nan. */
gboolean veil_number_parse(const char *text, double *value);

/* The shortest text that reads back as `value`; "inf", "-inf" or "nan" when it is not finite. */
VeilNumberText veil_number_print(double value);

/* The same digits, with the decimal mark of the language. For texts that end up in saved figures,
 * which depend on nothing else in the locale. */
VeilNumberText veil_number_spell(double value);

/* For people, in their locale: at most `digits` significant digits, and ∞ for infinity. */
VeilNumberText veil_number_show(double value, int digits);

/* The same, never below `value`: a privacy loss is rounded upward. */
VeilNumberText veil_number_show_upward(double value, int digits);

/* For people, with exactly `decimals` places, so that a column lines up; a dash for NaN. */
VeilNumberText veil_number_show_fixed(double value, int decimals);

/* A share from 0 to 1 as a percentage with `decimals` places; a dash for NaN. */
VeilNumberText veil_number_show_percent(double share, int decimals);

/* A count with the locale's thousands separator. */
VeilNumberText veil_number_show_count(guint64 count);
