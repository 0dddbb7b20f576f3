/* Rows of the settings that every release has, for a field at `at`. */
#pragma once

#include "base/i18n.h"
#include "base/settings.h"

#define VEIL_LEDGER_NAME_SETTING(at)                                                               \
    {                                                                                              \
        .name = "cohort", .type = VEIL_SETTING_TEXT, .offset = (at), .placeholder = "NAME",        \
        .title = N_("Cohort"),                                                                     \
        .help = N_("The name under which the ledger adds up every release about these patients")   \
    }

#define VEIL_OTHER_PATIENTS_SETTING(at)                                                            \
    {                                                                                              \
        .name = "other-patients", .type = VEIL_SETTING_FLAG, .offset = (at),                       \
        .help = N_("These are other people than those released from this file under another name") \
    }

#define VEIL_RELEASE_EPSILON_SETTING(at)                                                           \
    {                                                                                              \
        .name = "epsilon", .type = VEIL_SETTING_NUMBER, .offset = (at), .min = 0.001, .max = 1000, \
        .placeholder = "E", .title = N_("Privacy loss (ε)"),                                       \
        .help = N_("What this release may cost: smaller is more private")                          \
    }
