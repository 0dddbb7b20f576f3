/* Rows for the settings of an audit, which has defaults of its own for these two. */
#pragma once

#include "base/i18n.h"
#include "methods/list.h"
#include "study/study.h"

#define VEIL_AUDIT_METHOD_SETTING(methods_by_default)                                              \
    {                                                                                              \
        .name = "method", .type = VEIL_SETTING_CHOICE_LIST,                                        \
        .offset = offsetof(VeilStudySettings, methods), .fallback = methods_by_default,            \
        .flags = VEIL_SETTING_DISTINCT, .choice = veil_method_name_at,                             \
        .choice_title = veil_method_title_at, .placeholder = "LIST", .title = N_("Methods"),       \
        .help = N_("The ways of learning to attack")                                               \
    }
#define VEIL_AUDIT_EPSILON_SETTING(epsilons_by_default, help_text)                                 \
    {                                                                                              \
        .name = "epsilon", .type = VEIL_SETTING_NUMBER_LIST,                                       \
        .offset = offsetof(VeilStudySettings, epsilons), .fallback = epsilons_by_default,          \
        .min = 0.001, .max = 1000, .flags = VEIL_SETTING_INFINITE | VEIL_SETTING_DISTINCT,         \
        .placeholder = "LIST", .title = N_("Privacy loss (ε)"), .help = (help_text)                \
    }
