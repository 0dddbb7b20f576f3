#include "app/audit/audit-page.h"

#include "app/audit/audit-view.h"
#include "app/frame/export-button.h"
#include "app/frame/page-frame.h"
#include "app/widgets/setting-row.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "cohort/synthetic.h"

#include <math.h>

#define ICON "veil-audit-symbolic"
#define LESSON_NOTICE                                                                              \
    N_("This preset attacks the synthetic cohort. Press Run to use its settings on your own.")

/* Each kind of audit keeps its settings and results while another is on show. */
typedef struct {
    VeilAuditSettings settings;
    VeilAudit audit;
    gboolean is_current;  /* the last run was started with these settings and this cohort */
    gboolean is_restored; /* a project's audit is not run again until the user changes something */
} Tab;

struct _VeilAuditPage {
    AdwBin parent;
    VeilPageFrame *frame;
    GtkToggleButton *membership;
    GtkToggleButton *links;
    GtkToggleButton *canary;
    GtkLabel *question;
    AdwBin *form;
    GtkMenuButton *presets;
    VeilExportButton *export;
    GtkStack *stack;
    VeilAuditView *view;
    AdwStatusPage *message;

    VeilWorkspace *workspace;
    Tab tabs[VEIL_AUDIT_KIND_COUNT];
    Tab *tab;
    GPtrArray *rows; /* the form's VeilSettingRows */
    AdwExpanderRow *expert;
};

G_DEFINE_FINAL_TYPE(VeilAuditPage, veil_audit_page, ADW_TYPE_BIN)

VeilAudit veil_audit_page_get_audit(VeilAuditPage *self)
{
    return self->tab->audit;
}

static VeilJobBar *job_bar(VeilAuditPage *self)
{
    return veil_page_frame_get_job_bar(self->frame);
}

/* ---- Showing ---- */

static void on_result_chosen(VeilAuditPage *self)
{
    const guint index = veil_audit_view_get_index(self->view);
    g_autofree char *sentence =
        index != VEIL_UNSET ? veil_audit_summarise(self->tab->audit, index) : NULL;
    veil_page_frame_set_sentence(self->frame, sentence);
    gtk_widget_set_sensitive(GTK_WIDGET(self->export), index != VEIL_UNSET);
}

static void show_audit(VeilAuditPage *self)
{
    veil_audit_view_show(self->view, self->tab->audit);
    gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->view));
}

/* An audit that a preset ran on made-up patients must not pass for one of the user's. */
static void show_notice(VeilAuditPage *self)
{
    const VeilCohort *audited = veil_audit_get_subject(self->tab->audit);
    const gboolean is_lesson =
        audited != NULL &&
        !veil_cohorts_have_same_patients(audited, veil_workspace_get_cohort(self->workspace));
    veil_page_frame_set_note(self->frame, is_lesson ? _(LESSON_NOTICE) : veil_study_notice());
}

static void show_message(VeilAuditPage *self, const char *icon, const char *title, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    g_object_set(self->message, "icon-name", icon, "title", title, "description", markup, NULL);
    gtk_stack_set_visible_child(self->stack, GTK_WIDGET(self->message));
}

/* ---- Running ---- */

typedef struct {
    VeilCohort *cohort; /* NULL for the default synthetic one */
    VeilAuditSettings settings;
} Request;

static void free_request(gpointer request)
{
    veil_cohort_unref(((Request *)request)->cohort);
    g_free(request);
}

static gboolean run_request(VeilJob *job, gpointer data, GError **error)
{
    Request *request = data;
    if (request->cohort == NULL)
        request->cohort = veil_cohort_new_synthetic(NULL, 0, job, error);
    return request->cohort != NULL &&
           veil_audit_run(request->cohort, &request->settings, job, error);
}

static gboolean has_results(const Tab *tab)
{
    return veil_audit_get_headline(tab->audit) != VEIL_UNSET;
}

static void on_job_changed(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilAuditPage *self = data;
    if (veil_audit_take_snapshot(&self->tab->audit, self->tab->settings.kind, job))
        show_audit(self);
    if (veil_job_state_has_ended(status->state) && has_results(self->tab))
        veil_workspace_set_audit(self->workspace, self->tab->settings.kind, self->tab->audit);
    if (status->state == VEIL_JOB_FAILED && has_results(self->tab))
        veil_workspace_show_error(self->workspace, _("The audit could not be finished"),
                                  status->error);
    else if (status->state == VEIL_JOB_FAILED)
        show_message(self, "dialog-warning-symbolic", _("This audit cannot be run"),
                     status->error->message);
    else if (status->state == VEIL_JOB_STOPPED && !has_results(self->tab))
        show_message(self, ICON, _("Stopped"), _("Press Run to start again."));
}

static void start_audit(VeilAuditPage *self, const VeilCohort *cohort)
{
    Request *request = g_new(Request, 1);
    *request = (Request){cohort != NULL ? veil_cohort_ref(cohort) : NULL, self->tab->settings};
    self->tab->is_current = TRUE;
    self->tab->is_restored = FALSE;
    veil_audit_clear(&self->tab->audit);
    show_audit(self);
    veil_page_frame_set_note(self->frame, veil_study_notice());
    veil_job_bar_start(job_bar(self), run_request, request, free_request, on_job_changed, self);
}

static void on_run(VeilAuditPage *self)
{
    AdwPreferencesRow *mistake = veil_setting_rows_reveal_mistake(self->rows, self->expert);
    if (mistake != NULL) {
        veil_workspace_toast(self->workspace, _("Correct “%s” first"),
                             adw_preferences_row_get_title(mistake));
        return;
    }
    veil_workspace_note_edit(self->workspace);
    start_audit(self, veil_workspace_get_cohort(self->workspace));
}

/* Brings the page in line with the cohort and the settings, by itself if that is cheap. */
static void catch_up(VeilAuditPage *self)
{
    const VeilCohort *cohort = veil_workspace_get_cohort(self->workspace);
    if (cohort == NULL || self->tab->is_current || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    const gboolean is_empty = !has_results(self->tab);
    const double seconds =
        veil_audit_estimate_seconds(cohort, &self->tab->settings) / g_get_num_processors();
    if (veil_job_is_cheap(seconds, is_empty) && !self->tab->is_restored) {
        start_audit(self, cohort);
    } else if (is_empty) {
        const guint minutes = (guint)CLAMP(round(seconds / 60), 1, G_MAXINT);
        g_autofree char *text = g_strdup_printf(
            ngettext("Press Run to attack models of this cohort. It should take about %u minute.",
                     "Press Run to attack models of this cohort. It should take about %u minutes.",
                     minutes),
            minutes);
        veil_job_bar_reset(job_bar(self));
        show_message(self, ICON, _("Ready to run"), text);
    } else {
        veil_job_bar_set_out_of_date(job_bar(self), TRUE);
    }
}

static void on_setting_changed(G_GNUC_UNUSED const VeilSetting *setting, gpointer data)
{
    VeilAuditPage *self = data;
    self->tab->is_current = FALSE;
    self->tab->is_restored = FALSE;
    veil_workspace_note_edit(self->workspace);
    catch_up(self);
}

static void on_cohort_changed(VeilAuditPage *self)
{
    if (veil_workspace_is_restoring(self->workspace))
        return;
    veil_job_bar_reset(job_bar(self));
    for (size_t i = 0; i < G_N_ELEMENTS(self->tabs); i++) {
        veil_audit_clear(&self->tabs[i].audit);
        self->tabs[i].is_current = FALSE;
        self->tabs[i].is_restored = FALSE;
    }
    show_audit(self);
    catch_up(self);
}

/* ---- The form ---- */

static GtkWidget *new_row(VeilAuditPage *self, const VeilSetting *setting)
{
    GtkWidget *row =
        veil_setting_row_new(setting, &self->tab->settings.study, on_setting_changed, self);
    g_ptr_array_add(self->rows, row);
    return row;
}

static void make_form(VeilAuditPage *self)
{
    static const char *const questions[VEIL_AUDIT_KIND_COUNT] = {
        N_("Can an attacker tell who was in the training data (membership inference)?"),
        N_("Can an attacker who queries the model learn who is linked to whom?"),
        N_("Does training leak more than its ε claims? Planted examples (canaries) tell."),
    };
    static const char *const expert_names[] = {
        "hops", "delta", "seed", "hidden", "steps", "batch", "clip", "learning-rate", "max-degree"};
    const VeilAuditKind kind = self->tab->settings.kind;
    gtk_label_set_text(self->question, _(questions[kind]));

    GtkListBox *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(list), "boxed-list");
    gtk_accessible_update_property(GTK_ACCESSIBLE(list), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Audit"),
                                   -1);
    g_ptr_array_set_size(self->rows, 0);
    for (const VeilSetting *own = veil_audit_get_settings_table(kind); own->name != NULL; own++)
        gtk_list_box_append(list, new_row(self, own));
    self->expert = g_object_new(ADW_TYPE_EXPANDER_ROW, "title", _("For experts"), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(expert_names); i++)
        adw_expander_row_add_row(
            self->expert, new_row(self, veil_settings_find(veil_study_settings, expert_names[i])));
    gtk_list_box_append(list, GTK_WIDGET(self->expert));
    adw_bin_set_child(self->form, GTK_WIDGET(list));
}

static void switch_to(VeilAuditPage *self, VeilAuditKind kind)
{
    if (veil_job_bar_is_busy(job_bar(self)))
        self->tab->is_current = FALSE;
    veil_job_bar_reset(job_bar(self));
    adw_bin_set_child(self->form, NULL);
    self->tab = &self->tabs[kind];
    veil_audit_view_show(self->view, (VeilAudit){0});
    make_form(self);
    show_audit(self);
    show_notice(self);
}

static void on_kind_toggled(VeilAuditPage *self, GtkToggleButton *button)
{
    VeilAuditKind kind = button == self->links ? VEIL_AUDIT_LINKS : VEIL_AUDIT_MEMBERSHIP;
    kind = button == self->canary ? VEIL_AUDIT_CANARY : kind;
    if (!gtk_toggle_button_get_active(button) || self->tab == &self->tabs[kind])
        return;
    switch_to(self, kind);
    self->tab->is_current &= has_results(self->tab);
    catch_up(self);
}

static void show_membership(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                            G_GNUC_UNUSED GVariant *parameter)
{
    gtk_toggle_button_set_active(VEIL_AUDIT_PAGE(widget)->membership, TRUE);
}

/* ---- Projects ---- */

static const char *name_kind(guint kind)
{
    static const char *const names[VEIL_AUDIT_KIND_COUNT] = {"membership-form", "links-form",
                                                             "canary-form"};
    return kind < VEIL_AUDIT_KIND_COUNT ? names[kind] : NULL;
}

static const VeilSetting view_settings[] = {
    {.name = "shown", .type = VEIL_SETTING_CHOICE, .choice = name_kind},
    {0},
};

static VeilAuditSettings get_run_settings(VeilAudit audit, VeilAuditKind kind)
{
    if (audit.membership != NULL)
        return (VeilAuditSettings){kind, .membership = audit.membership->settings};
    return audit.probe != NULL ? (VeilAuditSettings){kind, .probe = audit.probe->settings}
                               : veil_audit_default_settings(kind);
}

static gboolean are_equal(const VeilAuditSettings *a, const VeilAuditSettings *b)
{
    return veil_settings_equal(veil_study_settings, &a->study, &b->study) &&
           veil_settings_equal(veil_audit_get_settings_table(a->kind), &a->study, &b->study);
}

/* A form is kept only where it has moved on from its audit. */
static void keep_view(VeilAuditPage *self)
{
    const VeilFindings *findings = veil_workspace_get_findings(self->workspace);
    for (VeilAuditKind kind = 0; kind < VEIL_AUDIT_KIND_COUNT; kind++) {
        const VeilAuditSettings *form = &self->tabs[kind].settings;
        const VeilAuditSettings run = get_run_settings(findings->audits[kind], kind);
        if (are_equal(form, &run))
            continue;
        veil_workspace_keep_view(self->workspace, name_kind(kind), veil_study_settings,
                                 &form->study);
        veil_workspace_keep_view(self->workspace, name_kind(kind),
                                 veil_audit_get_settings_table(kind), &form->study);
    }
    const guint shown = self->tab->settings.kind;
    if (has_results(self->tab))
        veil_workspace_keep_view(self->workspace, "audit", view_settings, &shown);
}

static void restore_tab(VeilAuditPage *self, VeilAuditKind kind)
{
    const VeilFindings *findings = veil_workspace_get_findings(self->workspace);
    Tab *tab = &self->tabs[kind];
    veil_audit_clear(&tab->audit);
    tab->audit = veil_audit_copy(findings->audits[kind]);
    const VeilAuditSettings run = get_run_settings(tab->audit, kind);
    tab->settings = run;
    veil_workspace_recall_view(self->workspace, name_kind(kind), veil_study_settings,
                               &tab->settings.study);
    veil_workspace_recall_view(self->workspace, name_kind(kind),
                               veil_audit_get_settings_table(kind), &tab->settings.study);
    tab->is_restored = has_results(tab);
    tab->is_current = tab->is_restored && are_equal(&run, &tab->settings) &&
                      veil_audit_get_subject(tab->audit) == findings->cohort;
}

static void on_restored(VeilAuditPage *self)
{
    GtkToggleButton *buttons[VEIL_AUDIT_KIND_COUNT] = {self->membership, self->links, self->canary};
    veil_job_bar_reset(job_bar(self));
    guint shown = VEIL_UNSET;
    veil_workspace_recall_view(self->workspace, "audit", view_settings, &shown);
    for (VeilAuditKind kind = 0; kind < VEIL_AUDIT_KIND_COUNT; kind++) {
        restore_tab(self, kind);
        if (shown == VEIL_UNSET && self->tabs[kind].is_restored)
            shown = kind;
    }
    shown = shown != VEIL_UNSET ? shown : VEIL_AUDIT_MEMBERSHIP;
    switch_to(self, shown);
    gtk_toggle_button_set_active(buttons[shown], TRUE);
    catch_up(self);
}

/* ---- Presets ---- */

static void run_preset(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *parameter)
{
    VeilAuditPage *self = VEIL_AUDIT_PAGE(widget);
    const char *name = g_variant_get_string(parameter, NULL);
    const gboolean is_links = g_str_equal(name, veil_link_preset_name_at(0));
    const VeilAuditKind kind = is_links ? VEIL_AUDIT_LINKS : VEIL_AUDIT_MEMBERSHIP;
    VeilAuditSettings *settings = &self->tabs[kind].settings;
    *settings = veil_audit_default_settings(kind);
    if (is_links)
        veil_link_preset_apply(NULL, &settings->probe);
    for (guint i = 0; veil_membership_preset_at(i) != NULL; i++)
        if (g_str_equal(veil_membership_preset_name_at(i), name))
            veil_membership_preset_apply(veil_membership_preset_at(i), NULL, &settings->membership);
    switch_to(self, kind);
    gtk_toggle_button_set_active(is_links ? self->links : self->membership, TRUE);

    veil_workspace_note_edit(self->workspace);

    /* A cohort that is easy to learn has little to memorise, and the lesson would be lost. */
    const gboolean is_lesson = g_str_equal(name, "overfit");
    start_audit(self, is_lesson ? NULL : veil_workspace_get_cohort(self->workspace));
    if (!is_lesson)
        return;
    veil_audit_view_choose(self->view, 0);
    veil_page_frame_set_note(self->frame, _(LESSON_NOTICE));
}

static void offer_presets(VeilAuditPage *self)
{
    g_autoptr(GMenu) menu = g_menu_new();
    for (guint i = 0; veil_membership_preset_at(i) != NULL; i++) {
        g_autofree char *action =
            g_strconcat("audit.preset::", veil_membership_preset_name_at(i), NULL);
        g_menu_append(menu, _(veil_membership_preset_at(i)->title), action);
    }
    g_autofree char *action = g_strconcat("audit.preset::", veil_link_preset_name_at(0), NULL);
    g_menu_append(menu, _("Table 3: links"), action);
    gtk_menu_button_set_menu_model(self->presets, G_MENU_MODEL(menu));
}

/* ---- The widget ---- */

static VeilFigure *make_figure(gpointer page)
{
    const VeilFigure *figure = veil_audit_view_get_figure(VEIL_AUDIT_PAGE(page)->view);
    return figure != NULL ? veil_figure_ref(figure) : NULL;
}

static char *make_command(gpointer page)
{
    VeilAuditPage *self = page;
    if (!has_results(self->tab))
        return NULL;
    g_autofree char *audit = veil_audit_to_command(self->tab->audit);
    GString *command = g_string_new(audit);
    veil_audit_view_append_options(self->view, command);
    return g_string_free(command, FALSE);
}

GtkWidget *veil_audit_page_new(VeilWorkspace *workspace)
{
    static const VeilExportSource source = {N_("audit"), make_figure, make_command};
    VeilAuditPage *self = g_object_new(VEIL_TYPE_AUDIT_PAGE, NULL);
    self->workspace = g_object_ref(workspace);
    veil_export_button_set_source(self->export, workspace, &source, self);
    switch_to(self, VEIL_AUDIT_MEMBERSHIP);
    offer_presets(self);
    g_signal_connect_swapped(job_bar(self), "run", G_CALLBACK(on_run), self);
    g_signal_connect_object(workspace, "keep-view", G_CALLBACK(keep_view), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(workspace, "restored", G_CALLBACK(on_restored), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(catch_up), NULL);
    g_signal_connect_object(workspace, "cohort-changed", G_CALLBACK(on_cohort_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

static void finalize(GObject *object)
{
    VeilAuditPage *self = VEIL_AUDIT_PAGE(object);
    for (size_t i = 0; i < G_N_ELEMENTS(self->tabs); i++)
        veil_audit_clear(&self->tabs[i].audit);
    g_ptr_array_unref(self->rows);
    g_clear_object(&self->workspace);
    G_OBJECT_CLASS(veil_audit_page_parent_class)->finalize(object);
}

static void veil_audit_page_class_init(VeilAuditPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "audit.preset", "s", run_preset);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "audit.membership", NULL,
                                    show_membership);
    g_type_ensure(VEIL_TYPE_AUDIT_VIEW);
    g_type_ensure(VEIL_TYPE_EXPORT_BUTTON);
    g_type_ensure(VEIL_TYPE_PAGE_FRAME);
    veil_class_set_template(class, "audit-page");
    veil_class_bind(class, VeilAuditPage, frame);
    veil_class_bind(class, VeilAuditPage, membership);
    veil_class_bind(class, VeilAuditPage, links);
    veil_class_bind(class, VeilAuditPage, canary);
    veil_class_bind(class, VeilAuditPage, question);
    veil_class_bind(class, VeilAuditPage, form);
    veil_class_bind(class, VeilAuditPage, presets);
    veil_class_bind(class, VeilAuditPage, export);
    veil_class_bind(class, VeilAuditPage, stack);
    veil_class_bind(class, VeilAuditPage, view);
    veil_class_bind(class, VeilAuditPage, message);
    veil_class_bind_callback(class, on_kind_toggled);
    veil_class_bind_callback(class, on_result_chosen);
}

static void veil_audit_page_init(VeilAuditPage *self)
{
    for (VeilAuditKind kind = 0; kind < VEIL_AUDIT_KIND_COUNT; kind++)
        self->tabs[kind].settings = veil_audit_default_settings(kind);
    self->tab = &self->tabs[VEIL_AUDIT_MEMBERSHIP];
    self->rows = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
}
