/* What the charts of a study's scores share. */
#pragma once

#include "draw/chart.h"
#include "study/study.h"

/* A setting as it would be typed, so that an exported figure is the same in every locale. */
VeilNumberText veil_show_setting(double value);

/* A chart with the score's axis, the study's sentence and its CSV. */
VeilChart *veil_study_chart_new(const VeilStudy *study, VeilScore score);

/* A private point of that unit, with a result if any has one; NULL if the study has none. */
const VeilStudyPoint *veil_study_find_private(const VeilStudy *study, VeilUnit unit);

typedef struct {
    guint of[VEIL_UNIT_EDGE + 1];
} VeilUnitColumns;

/* Epsilons of different units cannot be compared, so each unit gets panels of its own. One that has
 * no private point joins the first. */
VeilUnitColumns veil_study_chart_add_columns(VeilChart *chart, const VeilStudy *study);

/* `name` with the unit that these points of one method protect, if they protect any. */
const char *veil_study_chart_label(VeilChart *chart, const char *name, const VeilStudyPoint *points,
                                   guint count);

/* The point at `index`, with its spread and read-out, for the caller to give an `x`. */
VeilChartPoint veil_study_chart_point(VeilChart *chart, const VeilStudy *study, VeilScore score,
                                      guint index);

/* From the settings alone, so that it holds still while points arrive. */
VeilAxis veil_study_chart_epsilon_axis(VeilChart *chart, const VeilStudySettings *settings);

/* A level line, unless `value` is NaN. It is named in the legend, since the best results crowd it.
 */
void veil_study_chart_add_yardstick(VeilChart *chart, const char *label, double value, guint dash);

/* Sorts each series and takes the chart. Its footnote says `what` is shown, and what ε covers. */
VeilFigure *veil_study_chart_close(VeilChart *chart, const VeilStudy *study, const char *what);

/* Sorts each series, adds the reference lines and the footnote, and takes the chart. */
VeilFigure *veil_study_chart_finish(VeilChart *chart, const VeilStudy *study, VeilScore score);
