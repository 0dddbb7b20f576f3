/* The settings of the Generate page.
 *
 * Signal: "changed", after the user has changed the plan.
 * Actions: "form.source", "form.reference" and "form.samples" take a path, or "" to ask for a file;
 * "form.folder" asks for a folder as the source; "form.forget-samples". */
#pragma once

#include "generate/session.h"

#include <adwaita.h>

#define VEIL_TYPE_GENERATE_FORM (veil_generate_form_get_type())
G_DECLARE_FINAL_TYPE(VeilGenerateForm, veil_generate_form, VEIL, GENERATE_FORM, GtkBox)

/* Borrows from the form until it next changes. */
VeilSessionPlan veil_generate_form_get_plan(VeilGenerateForm *self);

/* As "form.source", but the path need not be UTF-8. */
void veil_generate_form_open(VeilGenerateForm *self, const char *source);

/* Offers the cohort's neighbourhoods as a source. Does not emit "changed". */
void veil_generate_form_set_cohort(VeilGenerateForm *self, const VeilCohort *cohort);

/* Goes back to the source, reference and samples of `plan`. Does not signal. */
void veil_generate_form_restore_files(VeilGenerateForm *self, const VeilSessionPlan *plan);

/* Takes over the whole plan, files and settings. Does not emit "changed". */
void veil_generate_form_set_plan(VeilGenerateForm *self, const VeilSessionPlan *plan);

/* A row whose text was refused, or NULL. */
AdwPreferencesRow *veil_generate_form_find_mistake(VeilGenerateForm *self);
