/* What the commands that release something have in common. Their standard output holds the card
 * alone, so that it is as safe to share as the release. What is exact goes to standard error. */
#pragma once

#include "cli/cohort-options.h"
#include "release/intake.h"

typedef struct {
    VeilCohortOptions cohort;
    char *output;
    gboolean is_one_row_each;
    gboolean rehearse;
} VeilReleaseOptions;

/* A row of a command's settings, for a VeilReleaseOptions at `base` in its struct. */
#define VEIL_ONE_ROW_EACH_SETTING(base)                                                            \
    {                                                                                              \
        .name = "one-row-each", .type = VEIL_SETTING_FLAG,                                         \
        .offset = (base) + offsetof(VeilReleaseOptions, is_one_row_each),                          \
        .help = N_("No patient has two rows; needed unless --id or --per-patient names them")      \
    }

gboolean veil_invocation_was_given(const VeilInvocation *invocation, const char *name);

gboolean veil_release_options_refuse_seed(const VeilInvocation *invocation, GError **error);

/* Refuses a missing option, and a source that is no table. */
gboolean veil_release_options_check(const VeilReleaseOptions *options,
                                    const VeilInvocation *invocation, GError **error);

/* Prints the warnings. */
VeilIntake *veil_release_options_read(const VeilReleaseOptions *options,
                                      const VeilInvocation *invocation, VeilJob *job,
                                      GError **error);

/* The cohort's total, as a paragraph under a guarantee. */
void veil_text_append_total(GString *text, const char *cohort, double epsilon, double delta);

/* Sets `error` from a failure to save, and says how the ledger's copy `number` is had, unless that
 * is 0. */
gboolean veil_fail_to_save_release(const GError *failure, gint64 number, GError **error);
