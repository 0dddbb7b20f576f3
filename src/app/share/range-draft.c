#include "app/share/range-draft.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"

void veil_range_draft_free(gpointer data)
{
    VeilRangeDraft *draft = data;
    for (int field = 0; field < VEIL_DRAFT_FIELD_COUNT; field++)
        g_free(draft->fields[field]);
    g_free(draft);
}

gboolean veil_range_draft_is_blank(const VeilRangeDraft *draft)
{
    return *draft->fields[VEIL_DRAFT_MIN] == '\0' && *draft->fields[VEIL_DRAFT_MAX] == '\0' &&
           *draft->fields[VEIL_DRAFT_CATEGORIES] == '\0';
}

static VeilTypedRange get_typed(const VeilRangeDraft *draft)
{
    return (VeilTypedRange){
        .column = draft->column,
        .min = draft->fields[VEIL_DRAFT_MIN],
        .max = draft->fields[VEIL_DRAFT_MAX],
        .categories = draft->fields[VEIL_DRAFT_CATEGORIES],
        .type = veil_range_draft_is_blank(draft) && draft->type != VEIL_UNSET
                    ? veil_column_type_name(draft->type)
                    : NULL,
        .unit = draft->fields[VEIL_DRAFT_UNIT],
        .missing = draft->fields[VEIL_DRAFT_MISSING],
    };
}

gboolean veil_range_draft_add(VeilRanges *ranges, const VeilRangeDraft *draft, GError **error)
{
    const VeilTypedRange typed = get_typed(draft);
    if (draft->place > 0)
        return veil_ranges_add(ranges, &typed, error);
    const char *bar = strchr(typed.categories, '|');
    if (bar != NULL && !veil_ranges_add(ranges, &typed, error))
        return FALSE;
    return (bar != NULL &&
            g_array_index(ranges->rows, VeilRange, 0).category_count <= VEIL_MAX_CLASSES) ||
           veil_fail(error, VEIL_ERROR_INPUT,
                     _("Give the outcome’s values, from 2 to %d of them, separated by “|”."),
                     VEIL_MAX_CLASSES);
}

gboolean veil_range_draft_add_to_keep(VeilRanges *ranges, const VeilRangeDraft *draft,
                                      GError **error)
{
    const VeilTypedRange typed = get_typed(draft);
    return veil_range_draft_is_blank(draft) ? veil_ranges_add(ranges, &typed, error)
                                            : veil_range_draft_add(ranges, draft, error);
}

static char *summarise(const VeilRangeDraft *draft, gboolean *needs_work)
{
    g_autoptr(VeilRanges) ranges = veil_ranges_new(NULL);
    if (!draft->is_used)
        return g_strdup(_("Left out"));
    *needs_work = !veil_range_draft_add(ranges, draft, NULL);
    if (*needs_work)
        return g_strdup(draft->place == 0 ? _("Outcome: give its values") : _("Not finished"));
    const VeilRange *range = veil_ranges_get(ranges, 0);
    if (range->categories != NULL)
        return g_strjoinv(" | ", range->categories);
    if (veil_range_draft_is_blank(draft))
        return g_strdup(range->type == VEIL_COLUMN_NUMBER     ? _("Any number")
                        : range->type == VEIL_COLUMN_CATEGORY ? _("Any category")
                                                              : _("Any value"));
    /* Translators: a range of numbers. */
    return g_strdup_printf(_("%s to %s"), veil_number_show(range->min, 15).text,
                           veil_number_show(range->max, 15).text);
}

void veil_range_draft_show(const VeilRangeDraft *draft)
{
    if (draft->summary == NULL)
        return;
    gboolean needs_work = FALSE;
    g_autofree char *text = summarise(draft, &needs_work);
    const char *classes[] = {needs_work                                            ? "warning"
                             : veil_range_draft_is_blank(draft) || !draft->is_used ? "dim-label"
                                                                                   : "numeric",
                             NULL};
    gtk_label_set_text(draft->summary, text);
    gtk_widget_set_css_classes(GTK_WIDGET(draft->summary), classes);
    gtk_check_button_set_active(draft->check, draft->is_used);
}

void veil_range_draft_store(VeilRangeDraft *draft, int field, const char *text)
{
    g_free(draft->fields[field]);
    draft->fields[field] = g_strstrip(g_strdup(text));
}
