#include "app/share/apply-dialog.h"

#include "app/frame/destination.h"
#include "app/frame/dialog-frame.h"
#include "app/frame/file-chooser.h"
#include "app/frame/wording.h"
#include "app/share/match-list.h"
#include "app/share/model-export-button.h"
#include "app/share/validation-window.h"
#include "app/widgets/template.h"
#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/number.h"
#include "base/text.h"
#include "cohort/open.h"
#include "collection/collection-file.h"
#include "release/predict.h"

/* One reading of the two files. Counted by reference, and immutable once its job has ended. */
typedef struct {
    char *model_path; /* either may be NULL */
    char *table_path;
    GStrv matches;
    gboolean allows_mismatch;
    VeilReleased *model;
    VeilMatching *matching;
    VeilPredictions *predictions;
    char *tally;
} Application;

struct _VeilApplyDialog {
    AdwWindow parent;
    VeilDialogFrame *frame;
    AdwActionRow *model_row;
    AdwActionRow *table_row;
    GtkWidget *overrule;
    GtkWidget *leave_out;
    VeilMatchList *matches;
    GtkWidget *save;
    GtkWidget *validate;
    VeilModelExportButton *export_model;
    GtkLabel *about;
    GtkLabel *tally;
    GtkLabel *warnings;

    char *model_path;
    char *table_path;
    Application *result;
    gboolean is_validating;
};

G_DEFINE_FINAL_TYPE(VeilApplyDialog, veil_apply_dialog, ADW_TYPE_WINDOW)

static void clear_application(gpointer data)
{
    Application *application = data;
    g_free(application->model_path);
    g_free(application->table_path);
    g_strfreev(application->matches);
    veil_matching_unref(application->matching);
    g_clear_pointer(&application->model, veil_released_unref);
    g_clear_pointer(&application->predictions, veil_predictions_free);
    g_free(application->tally);
}

static void unref_application(gpointer application)
{
    g_atomic_rc_box_release_full(application, clear_application);
}

/* ---- Predicting ---- */

static char *count_predictions(const VeilPredictions *predictions)
{
    const VeilReleased *model = predictions->model;
    const guint32 rows = predictions->table->row_count;
    g_autofree guint32 *counts = g_new0(guint32, model->class_count);
    for (guint32 row = 0; row < rows; row++)
        counts[predictions->classes[row]]++;
    GString *text = g_string_new(NULL);
    g_string_printf(text, ngettext("Predicted for %s patient", "Predicted for %s patients", rows),
                    veil_number_show_count(rows).text);
    for (guint32 i = 0; i < model->class_count; i++)
        g_string_append_printf(text, "\n• %s: %s", model->class_names[i],
                               veil_number_show_count(counts[i]).text);
    g_autofree char *explanation = veil_predictions_explain(predictions);
    if (*explanation != '\0')
        g_string_append_printf(text, "\n%s", explanation);
    return g_string_free(text, FALSE);
}

static gboolean predict(Application *application, VeilJob *job, GError **error)
{
    const char *path = application->table_path;
    g_autoptr(GBytes) bytes = veil_cohort_read_source(path, job, error);
    if (bytes != NULL)
        application->matching = veil_matching_read(application->model, bytes, path, NULL,
                                                   application->matches, job, error);
    if (application->matching != NULL)
        application->predictions =
            veil_matching_predict(application->matching, application->allows_mismatch, job, error);
    if (application->predictions != NULL)
        application->tally = count_predictions(application->predictions);
    return application->predictions != NULL;
}

/* A model is described even if the table does not suit it. */
static gboolean apply(VeilJob *job, gpointer data, GError **error)
{
    Application *application = data;
    application->model = veil_released_load(application->model_path, job, error);
    if (application->model == NULL)
        return FALSE;
    const gboolean is_done = application->table_path == NULL || predict(application, job, error);
    veil_job_publish(job, g_atomic_rc_box_acquire(application), unref_application);
    return is_done;
}

/* Takes `text`, which may be NULL. */
static void fill(GtkLabel *label, char *text)
{
    gtk_label_set_text(label, text != NULL ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL && *text != '\0');
    g_free(text);
}

static char *describe_model(const VeilReleased *model)
{
    g_autofree char *promise = veil_released_describe_promise(model);
    /* Translators: the last is the privacy promise, in whole sentences. */
    return g_strdup_printf(ngettext("It predicts “%s” from %u column. %s",
                                    "It predicts “%s” from %u columns. %s",
                                    model->dictionary->rows->len),
                           model->outcome, model->dictionary->rows->len, promise);
}

static void show_result(VeilApplyDialog *self)
{
    const Application *result = self->result;
    const VeilPredictions *predictions = result != NULL ? result->predictions : NULL;
    fill(self->about, result != NULL ? describe_model(result->model) : NULL);
    veil_model_export_button_set_model(self->export_model, result != NULL ? result->model : NULL,
                                       self->model_path);
    fill(self->tally, predictions != NULL && !self->is_validating ? g_strdup(result->tally) : NULL);
    fill(self->warnings,
         predictions != NULL ? veil_list_warnings_for_window(predictions->warnings) : NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "apply.save", predictions != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "apply.validate", predictions != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "apply.leave-out", predictions != NULL);
}

static void on_applied(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilApplyDialog *self = data;
    self->result = veil_job_take_snapshot(job);
    if (self->result != NULL && !veil_match_list_has_matching(self->matches))
        veil_match_list_set_matching(self->matches, self->result->matching);
    gtk_widget_set_visible(self->overrule,
                           g_error_matches(status->error, VEIL_ERROR, VEIL_ERROR_MISMATCH));
    show_result(self);
}

static void forget_problem(VeilApplyDialog *self)
{
    veil_dialog_frame_show_problem(self->frame, NULL);
    gtk_widget_set_visible(self->leave_out, FALSE);
}

/* Waits while a column is still to be matched by hand. */
static void start(VeilApplyDialog *self, gboolean allows_mismatch)
{
    forget_problem(self);
    gtk_widget_set_visible(self->overrule, FALSE);
    g_clear_pointer(&self->result, unref_application);
    show_result(self);
    if (self->model_path == NULL || !veil_match_list_has_every_column(self->matches))
        return;
    Application *application = g_atomic_rc_box_new0(Application);
    application->model_path = g_strdup(self->model_path);
    application->table_path = g_strdup(self->table_path);
    application->matches = veil_match_list_get_matches(self->matches);
    application->allows_mismatch = allows_mismatch;
    veil_dialog_frame_run(self->frame, apply, application, unref_application, on_applied, self);
}

static void overrule(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                     G_GNUC_UNUSED GVariant *argument)
{
    start(VEIL_APPLY_DIALOG(widget), TRUE);
}

static void on_columns_changed(VeilApplyDialog *self)
{
    start(self, FALSE);
}

static void take_file(VeilApplyDialog *self, char **field, AdwActionRow *row, const char *path)
{
    g_free(*field);
    *field = g_strdup(path);
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *markup = g_markup_escape_text(name, -1);
    adw_action_row_set_subtitle(row, markup);
    veil_match_list_set_matching(self->matches, NULL);
    start(self, FALSE);
}

static void take_model(GtkWidget *widget, const char *path)
{
    VeilApplyDialog *self = VEIL_APPLY_DIALOG(widget);
    if (*path == '\0')
        veil_choose_model(widget, take_model);
    else
        take_file(self, &self->model_path, self->model_row, path);
}

static void take_table(GtkWidget *widget, const char *path)
{
    VeilApplyDialog *self = VEIL_APPLY_DIALOG(widget);
    if (*path == '\0')
        veil_choose_table(widget, _("Choose the Patients to Predict For"), take_table);
    else
        take_file(self, &self->table_path, self->table_row, path);
}

/* ---- Validating ---- */

/* Counted by reference, and immutable once its job has ended. */
typedef struct {
    Application *application;
    VeilValidationSettings settings;
    gboolean allows_unknown;
    VeilOutcomes *outcomes;
    VeilValidation *validation;
} Validating;

static void clear_validating(gpointer data)
{
    Validating *validating = data;
    unref_application(validating->application);
    veil_settings_clear(veil_validation_settings, &validating->settings);
    veil_outcomes_free(validating->outcomes);
    veil_validation_unref(validating->validation);
}

static void unref_validating(gpointer validating)
{
    g_atomic_rc_box_release_full(validating, clear_validating);
}

/* Outcomes that the model does not know are published too, to be matched by hand. */
static gboolean compare_with_outcomes(VeilJob *job, gpointer data, GError **error)
{
    Validating *validating = data;
    const VeilPredictions *predictions = validating->application->predictions;
    validating->outcomes = veil_outcomes_read(predictions, &validating->settings, job, error);
    if (validating->outcomes == NULL)
        return FALSE;
    validating->validation =
        veil_validation_new(predictions, validating->outcomes, validating->settings.positive,
                            validating->allows_unknown, job, error);
    veil_job_publish(job, g_atomic_rc_box_acquire(validating), unref_validating);
    return validating->validation != NULL;
}

static char *make_command(const Validating *validating)
{
    const Application *application = validating->application;
    GString *command = g_string_new("graphveil-cli validate");
    veil_command_append(command, application->model_path);
    veil_command_append(command, application->table_path);
    veil_settings_append_options(veil_match_settings, (gconstpointer)&application->matches,
                                 command);
    veil_settings_append_options(veil_validation_settings, &validating->settings, command);
    if (application->allows_mismatch || validating->allows_unknown)
        veil_command_append(command, "--allow-mismatch");
    return g_string_free(command, FALSE);
}

static void on_validated(VeilJob *job, const VeilJobStatus *status, gpointer data)
{
    VeilApplyDialog *self = data;
    Validating *validating = veil_job_take_snapshot(job);
    if (validating == NULL)
        return;
    if (g_error_matches(status->error, VEIL_ERROR, VEIL_ERROR_MISMATCH)) {
        const VeilOutcomes *outcomes = validating->outcomes;
        const guint32 rows = self->result->predictions->table->row_count;
        gtk_widget_set_visible(self->leave_out,
                               outcomes->missing_rows + outcomes->unknown_rows < rows);
        veil_match_list_offer_classes(self->matches, outcomes);
    } else if (validating->validation != NULL) {
        g_autofree char *command = make_command(validating);
        gtk_window_present(GTK_WINDOW(
            veil_validation_window_new(GTK_WINDOW(self), validating->validation, command)));
    }
    unref_validating(validating);
}

static void validate(GtkWidget *widget, const char *action, G_GNUC_UNUSED GVariant *argument)
{
    VeilApplyDialog *self = VEIL_APPLY_DIALOG(widget);
    veil_apply_dialog_turn_to_validating(self);
    forget_problem(self);
    Validating *validating = g_atomic_rc_box_new0(Validating);
    validating->application = g_atomic_rc_box_acquire(self->result);
    validating->settings = veil_match_list_get_settings(self->matches);
    validating->allows_unknown = g_str_equal(action, "apply.leave-out");
    veil_dialog_frame_run(self->frame, compare_with_outcomes, validating, unref_validating,
                          on_validated, self);
}

void veil_apply_dialog_turn_to_validating(VeilApplyDialog *self)
{
    self->is_validating = TRUE;
    gtk_window_set_title(GTK_WINDOW(self), _("Validate a Model"));
    gtk_widget_remove_css_class(self->save, "suggested-action");
    gtk_widget_add_css_class(self->validate, "suggested-action");
    veil_match_list_ask_for_outcome(self->matches);
    show_result(self);
}

/* ---- Saving ---- */

typedef struct {
    Application *result;
    char *path;
} Saving;

static void free_saving(gpointer data)
{
    Saving *saving = data;
    unref_application(saving->result);
    g_free(saving->path);
    g_free(saving);
}

static gboolean write_predictions(VeilJob *job, gpointer data, GError **error)
{
    const Saving *saving = data;
    g_autofree char *csv = veil_predictions_to_csv(saving->result->predictions);
    if (!veil_file_write(saving->path, csv, strlen(csv), VEIL_FILE_PATIENT_DATA, error))
        return FALSE;
    veil_job_publish(job, g_strdup(saving->path), g_free);
    return TRUE;
}

static void save(GtkWidget *widget, const char *path)
{
    VeilApplyDialog *self = VEIL_APPLY_DIALOG(widget);
    if (*path == '\0') {
        veil_choose_destination(widget, _("predictions"), ".csv", save);
    } else if (veil_dialog_frame_check_spares(self->frame, path, NULL)) {
        const Saving saving = {g_atomic_rc_box_acquire(self->result), g_strdup(path)};
        veil_dialog_frame_save(self->frame, write_predictions, g_memdup2(&saving, sizeof saving),
                               free_saving);
    }
}

/* ---- The object ---- */

static void act(GtkWidget *widget, const char *action, GVariant *path)
{
    const VeilFileChosenFunc take = g_str_equal(action, "apply.model")   ? take_model
                                    : g_str_equal(action, "apply.table") ? take_table
                                                                         : save;
    take(widget, g_variant_get_string(path, NULL));
}

static void finalize(GObject *object)
{
    VeilApplyDialog *self = VEIL_APPLY_DIALOG(object);
    g_free(self->model_path);
    g_free(self->table_path);
    g_clear_pointer(&self->result, unref_application);
    G_OBJECT_CLASS(veil_apply_dialog_parent_class)->finalize(object);
}

static void veil_apply_dialog_class_init(VeilApplyDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(widget_class, "apply.model", "s", act);
    gtk_widget_class_install_action(widget_class, "apply.table", "s", act);
    gtk_widget_class_install_action(widget_class, "apply.save", "s", act);
    gtk_widget_class_install_action(widget_class, "apply.overrule", NULL, overrule);
    gtk_widget_class_install_action(widget_class, "apply.validate", NULL, validate);
    gtk_widget_class_install_action(widget_class, "apply.leave-out", NULL, validate);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    g_type_ensure(VEIL_TYPE_DIALOG_FRAME);
    g_type_ensure(VEIL_TYPE_MATCH_LIST);
    g_type_ensure(VEIL_TYPE_MODEL_EXPORT_BUTTON);
    veil_class_set_template(class, "apply-dialog");
    veil_class_bind(class, VeilApplyDialog, frame);
    veil_class_bind(class, VeilApplyDialog, model_row);
    veil_class_bind(class, VeilApplyDialog, table_row);
    veil_class_bind(class, VeilApplyDialog, overrule);
    veil_class_bind(class, VeilApplyDialog, leave_out);
    veil_class_bind(class, VeilApplyDialog, matches);
    veil_class_bind(class, VeilApplyDialog, save);
    veil_class_bind(class, VeilApplyDialog, validate);
    veil_class_bind(class, VeilApplyDialog, export_model);
    veil_class_bind(class, VeilApplyDialog, about);
    veil_class_bind(class, VeilApplyDialog, tally);
    veil_class_bind(class, VeilApplyDialog, warnings);
    veil_class_bind_callback(class, on_columns_changed);
    veil_class_bind_callback(class, forget_problem);
}

static void list_inputs(gpointer owner, GStrvBuilder *inputs)
{
    const VeilApplyDialog *self = owner;
    veil_source_list_files(self->model_path, inputs);
    veil_source_list_files(self->table_path, inputs);
}

static void veil_apply_dialog_init(VeilApplyDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    veil_destination_spare(self, list_inputs);
    show_result(self);
}

GtkWidget *veil_apply_dialog_new(GtkWindow *parent)
{
    return g_object_new(VEIL_TYPE_APPLY_DIALOG, "transient-for", parent, NULL);
}

void veil_apply_dialog_open_model(VeilApplyDialog *self, const char *path)
{
    take_model(GTK_WIDGET(self), path);
}
