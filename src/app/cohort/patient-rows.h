/* A selection model with a row for each of an explorer's patients, and the explorer's selection.
 * Its items are blank: ask for the patient at a position.
 *
 * Signal: "sorted", when the patients have changed places. */
#pragma once

#include "app/cohort/explorer.h"

#define VEIL_TYPE_PATIENT_ROWS (veil_patient_rows_get_type())
G_DECLARE_FINAL_TYPE(VeilPatientRows, veil_patient_rows, VEIL, PATIENT_ROWS, GObject)

VeilPatientRows *veil_patient_rows_new(VeilExplorer *explorer);

guint32 veil_patient_rows_get_patient(VeilPatientRows *self, guint position);

/* The first selected position, or VEIL_UNSET. */
guint veil_patient_rows_find_selected(VeilPatientRows *self);

/* Whether the selection is being changed through this model. */
gboolean veil_patient_rows_is_selecting(VeilPatientRows *self);

/* Sorts in the background. A NULL `variable` gives the order of the file. */
void veil_patient_rows_sort(VeilPatientRows *self, const VeilVariable *variable,
                            gboolean descending);
