/* A validation in words, the same for the window and the command line. */
#pragma once

#include "base/number.h"
#include "validate/validation.h"

/* What the figures bear out, in a few plain sentences. The caller frees it. */
char *veil_validation_judge(const VeilValidation *validation);

/* The patients and the class, such as "200 patients, 31 with death = yes". The caller frees it. */
char *veil_validation_describe_patients(const VeilValidation *validation);

/* That the figures are exact, and not private. */
const char *veil_validation_notice(void);

/* One line of a table of figures. */
typedef struct {
    const char *title;
    const char *meaning;
    VeilNumberText value;
    char interval[2 * sizeof(VeilNumberText) + 8]; /* empty if it has none */
} VeilValidationLine;

enum {
    VEIL_OVERALL_LINE_COUNT = 5
};

/* `index` is below VEIL_OVERALL_LINE_COUNT. */
VeilValidationLine veil_validation_get_line(const VeilValidation *validation, guint index);
VeilValidationLine veil_flagging_get_line(const VeilFlagging *flagging, VeilThresholdRate rate);

/* The cases found and the false alarms, in a sentence. The caller frees it. */
char *veil_flagging_describe(const VeilFlagging *flagging);
