#include "methods/scaler.h"

#include "base/capacity.h"
#include "base/i18n.h"

static const float bit_size = 0.32F; /* a bucket's bits are then as long as a listed value's 1 */

VeilScaler veil_scaler_new(const VeilRanges *dictionary)
{
    VeilScaler scaler = {.dictionary = veil_ranges_ref(dictionary)};
    veil_ranges_count_features(dictionary, &scaler.number_count);
    scaler.columns = g_new0(VeilColumnScale, scaler.number_count + 1);
    return scaler;
}

VeilScaler veil_scaler_copy(const VeilScaler *scaler)
{
    const VeilScaler copy = veil_scaler_new(scaler->dictionary);
    memcpy(copy.columns, scaler->columns, copy.number_count * sizeof *copy.columns);
    return copy;
}

void veil_scaler_clear(VeilScaler *scaler)
{
    g_clear_pointer(&scaler->dictionary, veil_ranges_unref);
    g_clear_pointer(&scaler->columns, g_free);
}

static void encode_category(const VeilRange *range, gint16 code, float *features)
{
    if (code < 0)
        return;
    if (!veil_range_is_hashed(range))
        features[code] = 1;
    else
        for (int bit = 0; bit < VEIL_BUCKET_BITS; bit++)
            features[bit] = code >> bit & 1 ? bit_size : -bit_size;
}

static void encode(const VeilScaler *scaler, const VeilRows *rows, guint32 patient, float *features)
{
    float *categories = features + scaler->number_count;
    size_t number = 0;
    for (guint column = 0; column < scaler->dictionary->rows->len; column++) {
        const VeilRange *range = veil_ranges_get(scaler->dictionary, column);
        if (range->type == VEIL_COLUMN_CATEGORY) {
            encode_category(range, veil_rows_get_codes(rows, patient)[column], categories);
            categories += veil_range_count_features(range);
            continue;
        }
        const double score = veil_scale_value(&scaler->columns[number],
                                              veil_rows_get_numbers(rows, patient)[column]);
        features[number++] =
            isnan(score) ? 0 : (float)CLAMP(score, -VEIL_SCALED_REACH, VEIL_SCALED_REACH);
    }
}

gboolean veil_scaler_apply(const VeilScaler *scaler, const VeilRows *rows, VeilMatrix *scaled,
                           VeilJob *job, GError **error)
{
    g_assert(rows->dictionary->rows->len == scaler->dictionary->rows->len);
    size_t number_count = 0;
    const size_t width = veil_ranges_count_features(scaler->dictionary, &number_count);
    if (!veil_check_memory((double)width * rows->count * sizeof(float), _("This study"), error))
        return FALSE;
    *scaled = veil_matrix_new(rows->count, width);
    for (guint32 patient = 0; patient < rows->count; patient++) {
        if (patient % 64 == 0 && !veil_job_check(job, error))
            return FALSE;
        encode(scaler, rows, patient, veil_matrix_row(*scaled, patient));
    }
    return TRUE;
}
