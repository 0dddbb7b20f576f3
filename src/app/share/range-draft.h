/* One column's line in the ranges editor: what was typed, what it means, and its summary. */
#pragma once

#include "ranges/ranges.h"

#include <gtk/gtk.h>

enum {
    VEIL_DRAFT_MIN,
    VEIL_DRAFT_MAX,
    VEIL_DRAFT_CATEGORIES,
    VEIL_DRAFT_UNIT,
    VEIL_DRAFT_MISSING,
    VEIL_DRAFT_FIELD_COUNT
};

/* What has been typed for one column. Its item in the list owns it. */
typedef struct {
    const char *column;
    guint place; /* the outcome's is 0 */
    char *fields[VEIL_DRAFT_FIELD_COUNT];
    guint type; /* counts until a range settles it; or VEIL_UNSET */
    gboolean is_used;
    GtkCheckButton *check; /* these two while it has a row */
    GtkLabel *summary;
} VeilRangeDraft;

void veil_range_draft_free(gpointer data);
void veil_range_draft_store(VeilRangeDraft *draft, int field, const char *text);

/* Whether it has neither bounds nor values. */
gboolean veil_range_draft_is_blank(const VeilRangeDraft *draft);

gboolean veil_range_draft_add(VeilRanges *ranges, const VeilRangeDraft *draft, GError **error);
/* For a file or a project, in which the outcome may still lack its classes. */
gboolean veil_range_draft_add_to_keep(VeilRanges *ranges, const VeilRangeDraft *draft,
                                      GError **error);

/* Brings its row up to date, if it has one. */
void veil_range_draft_show(const VeilRangeDraft *draft);
