/* What the data holder says about a report: its particulars, and the sections that it has. */
#pragma once

#include "base/settings.h"

/* The first page and the privacy card are in every report. */
typedef enum {
    VEIL_REPORT_TABLE_ONE,
    VEIL_REPORT_DICTIONARY,
    VEIL_REPORT_PERFORMANCE,
    VEIL_REPORT_STUDIES,
    VEIL_REPORT_GRAPH, /* the only one that plots single patients, and off by default */
    VEIL_REPORT_METHODS,
    VEIL_REPORT_SIGNATURES,
    VEIL_REPORT_PART_COUNT
} VeilReportPart;

/* Start from veil_settings_init(veil_report_settings, …). A text that is NULL or blank leaves a
 * line to fill in by hand. */
typedef struct {
    char *title;
    char *investigator;
    char *purpose;
    char *recipient;
    char *protocol;
    VeilNumberList sections; /* of VeilReportPart */
} VeilReportSettings;

/* The texts come first, in the order in which they are printed. */
extern const VeilSetting veil_report_settings[];

gboolean veil_report_includes(const VeilReportSettings *settings, VeilReportPart part);

/* Translated: a section's name, and what it holds. */
const char *veil_report_part_title(VeilReportPart part);
const char *veil_report_part_summary(VeilReportPart part);
