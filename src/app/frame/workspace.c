#include "app/frame/workspace.h"

struct _VeilWorkspace {
    GObject parent;
    VeilFindings findings;
    gboolean is_restoring;
    GKeyFile *view; /* borrowed, while it is being collected or restored */
};

G_DEFINE_FINAL_TYPE(VeilWorkspace, veil_workspace, G_TYPE_OBJECT)

static void finalize(GObject *object)
{
    veil_findings_clear(&VEIL_WORKSPACE(object)->findings);
    G_OBJECT_CLASS(veil_workspace_parent_class)->finalize(object);
}

static void veil_workspace_class_init(VeilWorkspaceClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("cohort-changed", VEIL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("findings-changed", VEIL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("restored", VEIL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("keep-view", VEIL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("edited", VEIL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("toast", VEIL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_STRING);
    g_signal_new("error", VEIL_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 2, G_TYPE_STRING, G_TYPE_STRING);
}

static void veil_workspace_init(VeilWorkspace *self)
{
    self->findings = veil_findings_new(NULL);
}

VeilWorkspace *veil_workspace_new(void)
{
    return g_object_new(VEIL_TYPE_WORKSPACE, NULL);
}

const VeilCohort *veil_workspace_get_cohort(VeilWorkspace *self)
{
    return self->findings.cohort;
}

void veil_workspace_set_cohort(VeilWorkspace *self, const VeilCohort *cohort)
{
    if (cohort == self->findings.cohort)
        return;
    /* Pages may still read the old one while they change over. */
    g_auto(VeilFindings) previous = veil_findings_copy(&self->findings);
    veil_findings_set_cohort(&self->findings, cohort);
    g_signal_emit_by_name(self, "cohort-changed");
    g_signal_emit_by_name(self, "findings-changed");
}

void veil_workspace_restore(VeilWorkspace *self, const VeilFindings *findings, GKeyFile *view)
{
    g_auto(VeilFindings) previous = self->findings;
    self->findings = veil_findings_copy(findings);
    self->is_restoring = TRUE;
    self->view = view;
    if (findings->cohort != NULL)
        g_signal_emit_by_name(self, "cohort-changed");
    g_signal_emit_by_name(self, "findings-changed");
    g_signal_emit_by_name(self, "restored");
    self->view = NULL;
    self->is_restoring = FALSE;
}

gboolean veil_workspace_is_restoring(VeilWorkspace *self)
{
    return self->is_restoring;
}

void veil_workspace_keep_view(VeilWorkspace *self, const char *name, const VeilSetting *table,
                              gconstpointer values)
{
    g_return_if_fail(self->view != NULL && !self->is_restoring);
    for (const VeilSetting *setting = table; setting->name != NULL; setting++) {
        g_auto(GStrv) texts = veil_setting_print(setting, values);
        g_key_file_set_string_list(self->view, name, setting->name, (const char *const *)texts,
                                   g_strv_length(texts));
    }
}

gboolean veil_workspace_recall_view(VeilWorkspace *self, const char *name, const VeilSetting *table,
                                    gpointer values)
{
    if (self->view == NULL || !g_key_file_has_group(self->view, name))
        return FALSE;
    for (const VeilSetting *setting = table; setting->name != NULL; setting++) {
        g_auto(GStrv) texts =
            g_key_file_get_string_list(self->view, name, setting->name, NULL, NULL);
        if (texts == NULL)
            continue;
        if (setting->type == VEIL_SETTING_FLAG)
            veil_setting_parse(setting, values, "false", NULL);
        else if (texts[0] == NULL || setting->type == VEIL_SETTING_TEXTS)
            veil_setting_reset(setting, values);
        for (char **text = texts; *text != NULL; text++)
            veil_setting_parse(setting, values, *text, NULL);
    }
    return TRUE;
}

GKeyFile *veil_workspace_collect_view(VeilWorkspace *self)
{
    self->view = g_key_file_new();
    g_signal_emit_by_name(self, "keep-view");
    return g_steal_pointer(&self->view);
}

const VeilFindings *veil_workspace_get_findings(VeilWorkspace *self)
{
    return &self->findings;
}

void veil_workspace_set_positions(VeilWorkspace *self, const VeilPositions *positions)
{
    g_autoptr(VeilPositions) previous = self->findings.positions;
    self->findings.positions = positions != NULL ? veil_positions_ref(positions) : NULL;
    g_signal_emit_by_name(self, "findings-changed");
}

void veil_workspace_set_result(VeilWorkspace *self, const VeilAnalysis *analysis,
                               gconstpointer result)
{
    g_auto(VeilFindings) previous = veil_findings_copy(&self->findings);
    veil_findings_set(&self->findings, analysis, result);
    g_signal_emit_by_name(self, "findings-changed");
}

void veil_workspace_set_decision(VeilWorkspace *self, VeilDecision decision)
{
    self->findings.decision = decision;
    g_signal_emit_by_name(self, "findings-changed");
}

void veil_workspace_note_edit(VeilWorkspace *self)
{
    if (!self->is_restoring)
        g_signal_emit_by_name(self, "edited");
}

void veil_workspace_toast(VeilWorkspace *self, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_signal_emit_by_name(self, "toast", valid);
}

void veil_workspace_show_error(VeilWorkspace *self, const char *heading, const GError *error)
{
    g_autofree char *body = g_utf8_make_valid(error->message, -1);
    g_signal_emit_by_name(self, "error", heading, body);
}
