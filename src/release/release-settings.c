#include "base/i18n.h"
#include "methods/list.h"
#include "release/charge-settings.h"
#include "release/release.h"
#include "study/training-settings.h"

#define AT(field) offsetof(VeilReleaseSettings, field)

const VeilSetting veil_release_settings[] = {
    VEIL_LEDGER_NAME_SETTING(AT(cohort)),
    VEIL_OTHER_PATIENTS_SETTING(AT(are_other_patients)),
    {.name = "method",
     .type = VEIL_SETTING_CHOICE,
     .offset = AT(method),
     .fallback = "additive",
     .choice = veil_method_name_at,
     .placeholder = "NAME",
     .title = N_("Method"),
     .help = N_("The way of learning; only additive, mlp and anchor can be released")},
    VEIL_RELEASE_EPSILON_SETTING(AT(epsilon)),
    VEIL_DELTA_SETTING(AT(delta)),
    {.name = "threshold",
     .type = VEIL_SETTING_NUMBER,
     .offset = AT(threshold),
     .min = 0,
     .max = 1,
     .placeholder = "T",
     .title = N_("Decision threshold"),
     .help = N_("Name the positive class once its risk reaches this (default: its noisy "
                "prevalence)")},
    {.name = "positive",
     .type = VEIL_SETTING_TEXT,
     .offset = AT(positive),
     .placeholder = "CLASS",
     .title = N_("Positive class"),
     .help = N_("The class that must not be missed: the card and the threshold are about it")},
    VEIL_HIDDEN_SETTING(AT(hidden)),
    VEIL_STEPS_SETTING(AT(steps)),
    VEIL_CLIP_SETTING(AT(clip)),
    VEIL_LEARNING_RATE_SETTING(AT(learning_rate)),
    {0},
};
