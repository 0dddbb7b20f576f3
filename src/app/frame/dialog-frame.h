/* What a dialog that does work of its own puts around its content: a bar for a problem, toasts,
 * and the progress of one job at a time. The content is insensitive while that runs. */
#pragma once

#include "app/frame/workspace.h"

#include <adwaita.h>

#define VEIL_TYPE_DIALOG_FRAME (veil_dialog_frame_get_type())
G_DECLARE_FINAL_TYPE(VeilDialogFrame, veil_dialog_frame, VEIL, DIALOG_FRAME, AdwBin)

/* The frame in the dialog that `widget` is in. */
VeilDialogFrame *veil_dialog_frame_of(gpointer widget);

/* A workspace without a cohort, whose toasts and errors appear in the dialog and not behind it. */
VeilWorkspace *veil_dialog_frame_get_voice(VeilDialogFrame *self);

/* NULL hides the bar. */
void veil_dialog_frame_show_problem(VeilDialogFrame *self, const char *text);

/* Starts `work` as veil_job_start() does. At its end the frame shows any error, and then calls
 * `ended`, which may be NULL and must not free the job. */
void veil_dialog_frame_run(VeilDialogFrame *self, VeilJobFunc work, gpointer data,
                           GDestroyNotify free_data, VeilJobWatchFunc ended, gpointer ended_data);
gboolean veil_dialog_frame_is_busy(VeilDialogFrame *self);

/* Such a job that writes a file and then publishes its path. It ends in a toast. */
void veil_dialog_frame_save(VeilDialogFrame *self, VeilJobFunc write, gpointer data,
                            GDestroyNotify free_data);

/* The same for `text`, which it takes, and which holds no patient's data. */
void veil_dialog_frame_save_text(VeilDialogFrame *self, const char *path, char *text);

/* veil_destination_check(), which shows its refusal as the problem. */
gboolean veil_dialog_frame_check_spares(VeilDialogFrame *self, const char *path, const char *input);
