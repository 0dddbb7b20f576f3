#include "app/share/share-dialog.h"

#include "app/frame/destination.h"
#include "app/share/sharing.h"
#include "app/widgets/label.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "collection/collection-file.h"

static const VeilShareStep *const steps[] = {&veil_file_step,    &veil_ranges_step,
                                             &veil_privacy_step, &veil_rehearsal_step,
                                             &veil_ledger_step,  &veil_result_step};

enum {
    STEP_COUNT = G_N_ELEMENTS(steps),
    LAST_STEP = STEP_COUNT - 1
};

struct _VeilShareDialog {
    AdwWindow parent;
    GtkBox *trail;
    GtkWidget *back;
    GtkButton *next;
    VeilDialogFrame *frame;
    GtkStack *stack;

    VeilSharing sharing;
    GtkWidget *pages[STEP_COUNT];
    GtkWidget *marks[STEP_COUNT];
    guint current;
    gboolean can_leave;
};

G_DEFINE_FINAL_TYPE(VeilShareDialog, veil_share_dialog, ADW_TYPE_WINDOW)

static void update_buttons(VeilShareDialog *self)
{
    const gboolean is_idle = !veil_dialog_frame_is_busy(self->frame);
    const gboolean has_way_back = self->current > 0 && self->current < LAST_STEP;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "step.back", is_idle && has_way_back);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "step.next", is_idle && self->can_leave);
    gtk_widget_set_visible(self->back, has_way_back);
}

static void show_step(VeilShareDialog *self, guint index)
{
    gtk_widget_remove_css_class(self->marks[self->current], "current");
    gtk_widget_add_css_class(self->marks[index], "current");
    self->current = index;
    self->can_leave = TRUE;
    veil_dialog_frame_show_problem(self->frame, NULL);
    gtk_stack_set_visible_child(self->stack, self->pages[index]);
    gtk_button_set_label(self->next, _(steps[index]->onward));
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    gtk_widget_child_focus(self->pages[index], GTK_DIR_TAB_FORWARD);
    if (steps[index]->enter != NULL)
        steps[index]->enter(self->pages[index]);
    update_buttons(self);
}

void veil_sharing_advance(VeilSharing *sharing)
{
    VeilShareDialog *self = VEIL_SHARE_DIALOG(sharing->dialog);
    if (self->current == LAST_STEP)
        gtk_window_close(GTK_WINDOW(self));
    else
        show_step(self, self->current + 1);
}

gboolean veil_sharing_has_cohorts_outcome(const VeilSharing *sharing)
{
    const VeilCohort *cohort = sharing->cohort;
    return g_str_equal(cohort->table->columns[cohort->outcome_column].name,
                       veil_ranges_get(sharing->template, 0)->column);
}

void veil_sharing_allow_leaving(VeilSharing *sharing, gpointer step, gboolean is_allowed)
{
    VeilShareDialog *self = VEIL_SHARE_DIALOG(sharing->dialog);
    if (step != self->pages[self->current])
        return;
    self->can_leave = is_allowed;
    update_buttons(self);
}

/* The user may have located the file at another path than the workspace has. */
static void list_inputs(gpointer owner, GStrvBuilder *inputs)
{
    veil_source_list_files(VEIL_SHARE_DIALOG(owner)->sharing.source, inputs);
}

static void go(GtkWidget *widget, const char *name, G_GNUC_UNUSED GVariant *argument)
{
    VeilShareDialog *self = VEIL_SHARE_DIALOG(widget);
    /* An entry applies its text on losing the focus, which may disable Next. */
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    if (g_str_equal(name, "step.back"))
        show_step(self, self->current - 1);
    else if (self->can_leave)
        steps[self->current]->leave(self->pages[self->current]);
}

/* Stays open while busy: a hidden release would spend budget on a model that nobody sees. */
static gboolean close_request(GtkWindow *window)
{
    VeilShareDialog *self = VEIL_SHARE_DIALOG(window);
    if (veil_dialog_frame_is_busy(self->frame)) {
        veil_workspace_toast(veil_dialog_frame_get_voice(self->frame), "%s",
                             _("Wait for the work to end, or stop it first"));
        return TRUE;
    }
    gtk_widget_hide(GTK_WIDGET(self));
    show_step(self, 0);
    return TRUE;
}

gboolean veil_share_dialog_is_current(VeilShareDialog *self)
{
    const VeilCohort *mine = self->sharing.cohort;
    const VeilCohort *theirs = veil_workspace_get_cohort(self->sharing.workspace);
    if (theirs == NULL || theirs->table != mine->table)
        return FALSE;
    /* The graph plays no part in a release. */
    VeilCohortSettings settings = mine->settings;
    settings.label = theirs->settings.label;
    settings.id = theirs->settings.id;
    settings.drop = theirs->settings.drop;
    settings.ranges = theirs->settings.ranges;
    return veil_settings_equal(veil_cohort_settings, &settings, &mine->settings);
}

const char *veil_share_dialog_get_ranges(VeilShareDialog *self)
{
    return self->sharing.ranges_text;
}

static void dispose(GObject *object)
{
    G_OBJECT_CLASS(veil_share_dialog_parent_class)->dispose(object);
    g_clear_object(&VEIL_SHARE_DIALOG(object)->sharing.workspace);
}

static void finalize(GObject *object)
{
    VeilSharing *sharing = &VEIL_SHARE_DIALOG(object)->sharing;
    veil_cohort_unref(sharing->cohort);
    g_clear_pointer(&sharing->intake, veil_intake_unref);
    veil_settings_clear(veil_release_settings, &sharing->settings);
    g_clear_pointer(&sharing->saved, veil_saved_model_free);
    g_clear_pointer(&sharing->template, veil_ranges_unref);
    g_clear_pointer(&sharing->ranges, veil_ranges_unref);
    veil_settings_clear(veil_table_settings, &sharing->table);
    g_free(sharing->identifier);
    g_free(sharing->ranges_text);
    g_free(sharing->source);
    G_OBJECT_CLASS(veil_share_dialog_parent_class)->finalize(object);
}

static void veil_share_dialog_class_init(VeilShareDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    gtk_widget_class_install_action(widget_class, "step.back", NULL, go);
    gtk_widget_class_install_action(widget_class, "step.next", NULL, go);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

    g_type_ensure(VEIL_TYPE_DIALOG_FRAME);
    veil_class_set_template(class, "share-dialog");
    veil_class_bind(class, VeilShareDialog, trail);
    veil_class_bind(class, VeilShareDialog, back);
    veil_class_bind(class, VeilShareDialog, next);
    veil_class_bind(class, VeilShareDialog, frame);
    veil_class_bind(class, VeilShareDialog, stack);
    veil_class_bind_callback(class, update_buttons);
}

static void veil_share_dialog_init(VeilShareDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_settings_init(veil_release_settings, &self->sharing.settings);
    veil_settings_init(veil_table_settings, &self->sharing.table);
    veil_destination_spare(self, list_inputs);
    self->sharing.dialog = GTK_WIDGET(self);
    self->sharing.frame = self->frame;
}

GtkWidget *veil_share_dialog_new(GtkWindow *parent, VeilWorkspace *workspace, const char *ranges)
{
    VeilShareDialog *self = g_object_new(VEIL_TYPE_SHARE_DIALOG, "transient-for", parent, NULL);
    self->sharing.ranges_text = g_strdup(ranges);
    self->sharing.workspace = g_object_ref(workspace);
    self->sharing.cohort = veil_cohort_ref(veil_workspace_get_cohort(workspace));
    for (guint i = 0; i < STEP_COUNT; i++) {
        /* Translators: a step's number and its title. */
        g_autofree char *title = g_strdup_printf(_("%u. %s"), i + 1, _(steps[i]->title));
        self->marks[i] = veil_label_new_line(title, "", 20);
        gtk_box_append(self->trail, self->marks[i]);
        self->pages[i] = steps[i]->create(&self->sharing);
        gtk_stack_add_named(self->stack, self->pages[i], steps[i]->name);
    }
    show_step(self, 0);
    return GTK_WIDGET(self);
}
