#include "release/released.h"

#include "base/i18n.h"
#include "base/number.h"

#include <math.h>

VeilReleased *veil_released_new(void)
{
    VeilReleased *released = g_atomic_rc_box_new0(VeilReleased);
    released->decision = (VeilDecision){VEIL_UNSET, NAN};
    return released;
}

static void clear_released(VeilReleased *released)
{
    g_free(released->cohort);
    g_free(released->date);
    g_free(released->outcome);
    g_strfreev(released->class_names);
    g_free(released->confusion);
    g_free(released->prevalence);
    g_clear_pointer(&released->dictionary, veil_ranges_unref);
    veil_weights_clear(&released->weights);
}

VEIL_DEFINE_SHARED(VeilReleased, veil_released, clear_released)

guint32 veil_released_count(const VeilReleased *released, guint32 truth, guint32 predicted)
{
    const double count = released->confusion[(size_t)truth * released->class_count + predicted];
    return (guint32)CLAMP(round(count), 0, G_MAXINT32);
}

char *veil_released_describe_promise(const VeilReleased *released)
{
    return g_strdup_printf(
        _("This model costs ε = %s at δ = %s per patient. That limits what the model file reveals "
          "about whether any one patient’s row was in the table."),
        veil_number_show_upward(released->guarantee.epsilon, 3).text,
        veil_number_show_upward(released->guarantee.delta, 3).text);
}

void veil_released_add_card(const VeilReleased *released, JsonBuilder *json)
{
    veil_json_add_text(json, "cohort", released->cohort);
    veil_json_add_text(json, "date", released->date);
    veil_json_add_text(json, "method", released->weights.method->name);
    veil_guarantee_add_json(&released->guarantee, json);
    veil_json_add_number(json, "epsilon_total", released->epsilon_total);
    veil_json_add_number(json, "delta_total", released->delta_total);
    veil_json_add_text(json, "outcome", released->outcome);
    veil_json_add_texts(json, "classes", (const char *const *)released->class_names);
    const guint32 positive = released->decision.positive;
    veil_json_add_number(json, "threshold", released->decision.threshold);
    veil_json_add_text(json, "positive",
                       positive != VEIL_UNSET ? released->class_names[positive] : NULL);
    if (released->prevalence != NULL) {
        veil_json_begin_array(json, "prevalence");
        for (size_t label = 0; label < released->class_count; label++)
            json_builder_add_double_value(json, released->prevalence[label]);
        json_builder_end_array(json);
    } else {
        veil_json_add_null(json, "prevalence");
    }
    veil_json_add_flag(json, "counted_patients_trained", released->counted_trained);
    veil_json_begin_array(json, "confusion");
    for (size_t truth = 0; truth < released->class_count; truth++) {
        json_builder_begin_array(json);
        for (size_t predicted = 0; predicted < released->class_count; predicted++)
            json_builder_add_double_value(
                json, released->confusion[truth * released->class_count + predicted]);
        json_builder_end_array(json);
    }
    json_builder_end_array(json);
    veil_json_add_number(json, "confusion_noise", released->confusion_noise);
}
