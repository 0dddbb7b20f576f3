#include "stand-in/advice.h"

#include "base/i18n.h"
#include "privacy/gaussian.h"
#include "privacy/ledger-account.h"

#include <math.h>

static const double useless_power = 15; /* below it, correlations are little better than none */
static const double rough_power = 30;
static const double cost_of_no_ranges = 0.2; /* of the strength */

/* To two significant digits. */
static double round_up(double value)
{
    const double scale = pow(10, 1 - floor(log10(value)));
    return ceil(value * scale) / scale;
}

VeilStandInAdvice veil_stand_in_advise_at(double power, guint32 patients, guint columns,
                                          double epsilon, double delta)
{
    const double shortfall = rough_power / power;
    const double strength = shortfall * veil_gaussian_strength(epsilon, delta);
    const double enough_epsilon = round_up(fmax(veil_gaussian_epsilon(strength, delta), 0.001));
    return (VeilStandInAdvice){
        .patients = patients,
        .columns = columns,
        .epsilon = epsilon,
        .power = power,
        .quality = power < useless_power ? VEIL_QUALITY_USELESS
                   : power < rough_power ? VEIL_QUALITY_ROUGH
                                         : VEIL_QUALITY_FAIR,
        .enough_epsilon = enough_epsilon <= VEIL_DEFAULT_BUDGET ? enough_epsilon : INFINITY,
        .few_columns = (guint)fmin(columns * pow(power / rough_power, 2), columns),
        .enough_patients = round(round_up(shortfall * MAX(patients, 1))),
    };
}

VeilStandInAdvice veil_stand_in_advise(guint32 patients, const VeilRanges *dictionary,
                                       double epsilon, double delta)
{
    const guint columns = dictionary->rows->len;
    double strength = veil_gaussian_strength(epsilon, delta);
    const double cost_of_one = strength * cost_of_no_ranges / columns;
    for (guint i = 0; i < columns; i++)
        strength -= veil_range_is_complete(veil_ranges_get(dictionary, i)) ? 0 : cost_of_one;
    return veil_stand_in_advise_at(MAX(patients, 1) * strength / sqrt(columns), patients, columns,
                                   epsilon, delta);
}

static char *describe_columns(guint count)
{
    return g_strdup_printf(ngettext("%u column", "%u columns", count), count);
}

char *veil_stand_in_describe_quality(const VeilStandInAdvice *advice)
{
    g_autofree char *columns = describe_columns(advice->columns);
    const VeilNumberText patients = veil_number_show_count(advice->patients);
    const VeilNumberText epsilon = veil_number_show_upward(advice->epsilon, 3);
    if (advice->quality == VEIL_QUALITY_USELESS)
        /* Translators: the second %s is such as “12 columns”. */
        return g_strdup_printf(_("A cohort of %s is too small for %s at ε = %s: the stand-in’s "
                                 "correlations are mostly noise, so it is not worth sharing."),
                               patients.text, columns, epsilon.text);
    if (advice->quality == VEIL_QUALITY_ROUGH)
        return g_strdup_printf(_("A cohort of %s is small for %s at ε = %s: the stand-in is rough, "
                                 "and only strong patterns survive."),
                               patients.text, columns, epsilon.text);
    return g_strdup_printf(_("A cohort of %s is large enough for %s at ε = %s: the stand-in keeps "
                             "the main patterns, though rare values and long tails fade."),
                           patients.text, columns, epsilon.text);
}

char *veil_stand_in_describe_help(const VeilStandInAdvice *advice)
{
    if (advice->quality == VEIL_QUALITY_FAIR)
        return NULL;
    g_autoptr(GString) ways = g_string_new(NULL);
    if (isfinite(advice->enough_epsilon))
        g_string_append_printf(ways, "ε = %s; ", veil_number_show(advice->enough_epsilon, 2).text);
    if (advice->few_columns > 0) {
        g_string_append_printf(
            ways, ngettext("at most %u column", "at most %u columns", advice->few_columns),
            advice->few_columns);
        g_string_append(ways, "; ");
    }
    const VeilNumberText patients = veil_number_show_count((guint64)advice->enough_patients);
    /* Translators: the first %s is such as “ε = 2.5; at most 6 columns; ”. */
    return ways->len > 0
               ? g_strdup_printf(_("Any one of these would be enough: %sor about %s patients."),
                                 ways->str, patients.text)
               : g_strdup_printf(_("It would take about %s patients."), patients.text);
}

const char *veil_stand_in_get_caution(void)
{
    return _("A stand-in serves for exploring, and not for significance tests: its noise can look "
             "like a finding. Confirm every result on the real patients.");
}

GStrv veil_stand_in_list_advice(const VeilStandInAdvice *advice)
{
    GStrv sentences = g_new0(char *, 4);
    sentences[0] = veil_stand_in_describe_quality(advice);
    sentences[1] = veil_stand_in_describe_help(advice);
    sentences[sentences[1] != NULL ? 2 : 1] = g_strdup(veil_stand_in_get_caution());
    return sentences;
}
