/* --save, for the commands whose results a project holds. */
#pragma once

#include "base/job.h"
#include "base/replace.h"
#include "project/findings.h"

/* A row of a command's own settings, for a `char *save` in its struct. */
#define VEIL_SAVE_OPTION(Options)                                                                  \
    {                                                                                              \
        .name = "save", .type = VEIL_SETTING_TEXT, .offset = offsetof(Options, save),              \
        .placeholder = "PROJECT",                                                                  \
        .help = N_("Save the cohort and the result as a project, or add to a project of the same " \
                   "patients")                                                                     \
    }

/* And one of its outputs. */
#define VEIL_SAVE_OUTPUT                                                                           \
    {                                                                                              \
        .option = "save", .start = VEIL_PROJECT_START                                              \
    }

/* These do nothing if `path` is NULL. Check before the work, so that it is not done for nothing. */
gboolean veil_save_option_check(const char *path, VeilJob *job, GError **error);
gboolean veil_save_option_add_study(const char *path, const VeilStudy *study, VeilDecision decision,
                                    VeilJob *job, GError **error);
gboolean veil_save_option_add_audit(const char *path, const VeilCohort *cohort, VeilAuditKind kind,
                                    VeilAudit audit, VeilJob *job, GError **error);
