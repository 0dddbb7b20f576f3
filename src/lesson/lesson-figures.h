/* The figures of lessons. */
#pragma once

#include "draw/figure.h"
#include "lesson/lesson-run.h"

/* The two tables as rows of patients, over the histograms of their noisy answers. */
VeilFigure *veil_two_tables_figure_new(const VeilTwoTables *tables);

/* The graph, with the links that the newcomer made and broke. */
VeilFigure *veil_newcomer_figure_new(const VeilNewcomer *newcomer);

/* The main figure of the step's page, at its slider. */
VeilFigure *veil_step_figure_new(const VeilStepRun *run);
