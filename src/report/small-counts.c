#include "report/small-counts.h"

void veil_hide_small_counts(const guint32 *counts, guint length, VeilShownCount *shown)
{
    guint largest = 0;
    gboolean has_small = FALSE;
    for (guint i = 0; i < length; i++) {
        shown[i] = (VeilShownCount){counts[i], counts[i]};
        largest = counts[i] > counts[largest] ? i : largest;
        has_small |= counts[i] > 0 && counts[i] < VEIL_LEAST_COUNT;
    }
    guint32 room = 0;
    for (guint i = 0; i < length && has_small; i++) {
        if (i == largest || counts[i] >= VEIL_LEAST_COUNT)
            continue;
        shown[i] = (VeilShownCount){0, VEIL_LEAST_COUNT - 1};
        room += shown[i].high;
        shown[largest].high += counts[i];
        shown[largest].low = shown[largest].high - MIN(room, shown[largest].high);
    }
}

VeilNumberText veil_shown_count_print(VeilShownCount count)
{
    VeilNumberText text = veil_number_show_count(count.low);
    if (count.low == count.high)
        return text;
    if (count.low == 0)
        g_strlcpy(text.text, "<", sizeof text.text);
    else
        g_strlcat(text.text, "–", sizeof text.text);
    g_strlcat(text.text, veil_number_show_count(count.high + (count.low == 0)).text,
              sizeof text.text);
    return text;
}
