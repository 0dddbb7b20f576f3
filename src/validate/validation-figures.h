/* The charts of a validation. */
#pragma once

#include "draw/figure.h"
#include "validate/validation.h"

typedef enum {
    VEIL_VALIDATION_ROC,
    VEIL_VALIDATION_CALIBRATION,
    VEIL_VALIDATION_DECISION,
    VEIL_VALIDATION_FIGURE_COUNT
} VeilValidationFigure;

/* Such as "roc", untranslated; NULL past the last. */
const char *veil_validation_figure_name_at(guint kind);

/* The ROC and decision curves mark `threshold`. Quick enough to follow a slider. */
VeilFigure *veil_validation_figure_new(const VeilValidation *validation, VeilValidationFigure kind,
                                       double threshold);
