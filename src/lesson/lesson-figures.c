#include "lesson/lesson-figures.h"

#include "audit/membership-figures.h"
#include "generate/gallery.h"
#include "study/study-figures.h"

#include <math.h>

VeilFigure *veil_step_figure_new(const VeilStepRun *run)
{
    const VeilTrial *trial = veil_step_run_get_trial(run);
    if (trial->tables != NULL)
        return veil_two_tables_figure_new(trial->tables);
    if (trial->newcomer != NULL)
        return veil_newcomer_figure_new(trial->newcomer);
    if (trial->audit != NULL)
        return veil_membership_figure_new(trial->audit, veil_membership_get_headline(trial->audit),
                                          TRUE);
    if (trial->session != NULL)
        return veil_gallery_figure_new(trial->session);
    return veil_study_figure_new(run->study, &(VeilStudyLook){VEIL_SCORE_ACCURACY, NAN, NAN});
}
