#include "cli/project-option.h"

#include "base/i18n.h"
#include "cli/output.h"
#include "project/project.h"

gboolean veil_save_option_check(const char *path, VeilJob *job, GError **error)
{
    return path == NULL || veil_project_check_addable(path, job, error);
}

static gboolean add(const char *path, const VeilFindings *found, VeilJob *job, GError **error)
{
    g_autofree char *set_aside = NULL;
    if (!veil_project_add(found, path, &set_aside, job, error))
        return FALSE;
    if (set_aside != NULL) {
        g_autofree char *shown = g_filename_display_name(path);
        g_autofree char *shown_aside = g_filename_display_name(set_aside);
        g_autofree char *warning = g_strdup_printf(
            _("“%s” held other patients or other outcomes. That project is now “%s”."), shown,
            shown_aside);
        veil_print_warning(warning);
    }
    return TRUE;
}

gboolean veil_save_option_add_study(const char *path, const VeilStudy *study, VeilDecision decision,
                                    VeilJob *job, GError **error)
{
    if (path == NULL)
        return TRUE;
    g_auto(VeilFindings) found = veil_findings_new(study->cohort);
    found.decision = decision;
    if (veil_study_varies_homophily(&study->settings))
        found.homophily = veil_study_ref(study);
    else
        found.trade_off = veil_study_ref(study);
    return add(path, &found, job, error);
}

gboolean veil_save_option_add_audit(const char *path, const VeilCohort *cohort, VeilAuditKind kind,
                                    VeilAudit audit, VeilJob *job, GError **error)
{
    if (path == NULL)
        return TRUE;
    g_auto(VeilFindings) found = veil_findings_new(cohort);
    found.audits[kind] = veil_audit_copy(audit);
    return add(path, &found, job, error);
}
