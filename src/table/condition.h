/* A test of one column's cells, written as in "age>=65", "ward=A|B" or, for missing, "weight=". */
#pragma once

#include "table/table.h"

typedef enum {
    VEIL_IS, /* one of the values, which are separated by "|"; with none, missing */
    VEIL_IS_NOT,
    VEIL_IS_BELOW,
    VEIL_IS_AT_MOST,
    VEIL_IS_ABOVE,
    VEIL_IS_AT_LEAST,
    VEIL_RELATION_COUNT,
} VeilRelation;

typedef struct {
    guint32 column;
    VeilRelation relation;
    const char *value; /* points into the text that was parsed */
} VeilCondition;

gboolean veil_condition_parse(const VeilTable *table, const char *text, VeilCondition *condition,
                              GError **error);

/* The same for "NAME:CONDITION". The caller frees `name`, which is set only on success. */
gboolean veil_condition_parse_named(const VeilTable *table, const char *text, char **name,
                                    VeilCondition *condition, GError **error);

/* It names the column as the file does. The caller frees it. */
char *veil_condition_print(const VeilTable *table, const VeilCondition *condition);

/* For each row, whether it meets the condition. A missing cell is neither below nor above anything.
 * A value that no row holds adds a sentence to `notes`. The caller frees the result. */
gboolean *veil_condition_test(const VeilTable *table, const VeilCondition *condition,
                              GPtrArray *notes, VeilJob *job, GError **error);

/* What a condition with <, <=, > or >= compares cells with. */
typedef struct {
    VeilRelation relation;
    double order;
    gboolean is_date;
} VeilBound;

gboolean veil_condition_read_bound(const VeilTable *table, const VeilCondition *condition,
                                   VeilBound *bound, GError **error);
/* FALSE for NaN. */
gboolean veil_bound_admits(const VeilBound *bound, double order);

/* 2024-03-01 or 2024-03-01 14:30:00, as the digits 20240301143000. */
gboolean veil_date_read_order(const char *text, double *order);

/* For each row, a number that sorts as its number or ISO date does; NaN where the cell is missing.
 * Refuses a column that holds anything else. The caller frees the result. */
double *veil_table_get_order(const VeilTable *table, guint32 column, VeilJob *job, GError **error);

gboolean veil_table_is_missing(const VeilTable *table, guint32 row, guint32 column);
