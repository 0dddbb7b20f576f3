#include "release/effects.h"

#include "base/text.h"
#include "methods/additive.h"

#include <math.h>

static const double reach = 2.5; /* of a curve, in spreads */

/* The scale of a column of zeros and ones closes in on its commoner value, so that the other would
 * lie outside the curve. */
static gboolean may_be_flag(const VeilRange *range, VeilColumnScale scale)
{
    return fmin(fabs(scale.centre), fabs(scale.centre - 1)) < 0.8 * scale.spread &&
           !(range->min > 0 || range->max < 1);
}

static double *choose_values(const VeilRange *range, VeilColumnScale scale)
{
    /* fmin() and fmax() pass over a bound that is not there. */
    const double centre = fmin(fmax(scale.centre, range->min), range->max);
    double low = fmax(centre - reach * scale.spread, range->min);
    double high = fmin(centre + reach * scale.spread, range->max);
    if (may_be_flag(range, scale)) {
        low = low < -0.1 ? low : 0;
        high = high > 1.1 ? high : 1;
    }
    double *values = g_new(double, VEIL_CURVE_POINTS);
    for (int i = 0; i < VEIL_CURVE_POINTS; i++)
        values[i] = low + (high - low) * i / (VEIL_CURVE_POINTS - 1);
    return values;
}

static double find_deviation(const VeilEffect *effect, guint32 label, const VeilColumnScale *scale)
{
    /* Both values of such a column must count. */
    const gboolean is_closed_in =
        scale != NULL && scale->spread < 0.2 && may_be_flag(effect->range, *scale);
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (guint32 i = 0; i < effect->count; i++) {
        const double score = scale != NULL ? (effect->values[i] - scale->centre) /
                                                 (is_closed_in ? 0.5 : scale->spread)
                                           : 0;
        const double weight = exp(-score * score / 2);
        const double added = veil_effect_at(effect, label, i);
        total += weight;
        sum += weight * added;
        squares += weight * added * added;
    }
    return sqrt(fmax(squares / total - pow(sum / total, 2), 0));
}

/* `place` counts the columns of the same type. */
static VeilEffect measure(const VeilEffects *effects, const VeilRange *range, size_t place)
{
    const VeilReleased *released = effects->released;
    const VeilWeights *weights = &released->weights;
    const VeilColumnScale *scale =
        range->categories == NULL ? &weights->scaler.columns[place] : NULL;
    VeilEffect effect = {.range = range,
                         .count = scale != NULL ? VEIL_CURVE_POINTS : range->category_count,
                         .values = scale != NULL ? choose_values(range, *scale) : NULL};
    effect.added = g_new(double, (size_t)released->class_count *effect.count);
    for (guint32 i = 0; i < effect.count; i++) {
        double *added = effect.added + i;
        for (size_t label = 0; label < released->class_count; label++)
            added[label * effect.count] =
                scale != NULL
                    ? veil_additive_number_effect(weights, label, place, effect.values[i])
                    : veil_additive_category_effect(weights, released->dictionary, label, place, i);
        const double base = veil_effect_at(&effect, effects->reference, i);
        for (size_t label = 0; label < released->class_count; label++)
            added[label * effect.count] -= base;
    }
    for (guint32 label = 0; label < released->class_count; label++)
        effect.importance = fmax(effect.importance, find_deviation(&effect, label, scale));
    return effect;
}

static int compare_importance(gconstpointer a, gconstpointer b)
{
    const VeilEffect *first = a;
    const VeilEffect *second = b;
    return (first->importance < second->importance) - (first->importance > second->importance);
}

static void clear_effect(gpointer data)
{
    VeilEffect *effect = data;
    g_free(effect->values);
    g_free(effect->added);
}

VeilEffects *veil_effects_new(const VeilReleased *released)
{
    if (released->weights.method != &veil_method_additive)
        return NULL;
    VeilEffects *effects = g_new(VeilEffects, 1);
    *effects = (VeilEffects){.released = veil_released_ref(released),
                             .reference = veil_released_get_risk_class(released) == 0,
                             .columns = g_array_new(FALSE, FALSE, sizeof(VeilEffect))};
    g_array_set_clear_func(effects->columns, clear_effect);
    size_t numbers = 0;
    size_t categories = 0;
    for (guint i = 0; i < released->dictionary->rows->len; i++) {
        const VeilRange *range = veil_ranges_get(released->dictionary, i);
        const size_t place = range->type == VEIL_COLUMN_CATEGORY ? categories++ : numbers++;
        if (veil_range_is_hashed(range))
            continue;
        const VeilEffect effect = measure(effects, range, place);
        g_array_append_val(effects->columns, effect);
    }
    g_array_sort(effects->columns, compare_importance);
    return effects;
}

void veil_effects_free(VeilEffects *effects)
{
    g_array_unref(effects->columns);
    veil_released_unref(effects->released);
    g_free(effects);
}

char *veil_effects_to_csv(const VeilEffects *effects)
{
    const VeilReleased *released = effects->released;
    GString *csv = g_string_new(VEIL_EFFECTS_CSV_HEADER "\n");
    for (guint column = 0; column < effects->columns->len; column++) {
        const VeilEffect *effect = veil_effects_get(effects, column);
        for (guint32 label = 0; label < released->class_count; label++) {
            for (guint32 i = 0; i < effect->count && label != effects->reference; i++) {
                veil_csv_append_text(csv, effect->range->column);
                veil_csv_append_number(csv, effect->importance);
                veil_csv_append_number(csv, effect->values != NULL ? effect->values[i] : NAN);
                veil_csv_append_text(csv,
                                     effect->values != NULL ? "" : effect->range->categories[i]);
                veil_csv_append_text(csv, released->class_names[label]);
                veil_csv_append_text(csv, released->class_names[effects->reference]);
                veil_csv_append_number(csv, veil_effect_at(effect, label, i));
                g_string_append_c(csv, '\n');
            }
        }
    }
    return g_string_free(csv, FALSE);
}
