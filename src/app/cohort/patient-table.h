/* An explorer's patients, one a row, with its selection. A column view makes widgets for all of its
 * columns, so this one has only as many as fit, and slides the variables through them.
 *
 * Its widgets are named "patients", "sort_by", "descending" and "columns". */
#pragma once

#include "app/cohort/explorer.h"

#define VEIL_TYPE_PATIENT_TABLE (veil_patient_table_get_type())
G_DECLARE_FINAL_TYPE(VeilPatientTable, veil_patient_table, VEIL, PATIENT_TABLE, AdwBin)

/* Call once, before the explorer has a cohort. */
void veil_patient_table_set_explorer(VeilPatientTable *self, VeilExplorer *explorer);
