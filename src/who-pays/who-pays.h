/* Who pays for privacy: a study's rates for each class and each subgroup, at one decision. */
#pragma once

#include "base/shared.h"
#include "study/rates.h"
#include "who-pays/subgroups.h"

#include <math.h>

/* Holds nothing that needs freeing. */
typedef struct {
    VeilDecision decision;
    guint series;      /* the study's series to show; VEIL_UNSET for the one that it recommends */
    guint column;      /* of the cohort's table, to group by; VEIL_UNSET to compare the classes */
    VeilRateKind rate; /* the one to show */
    double epsilon;    /* the summary is about the nearest; NaN for the one that is recommended */
} VeilWhoPaysQuestion;

/* Sensitivity, class by class, for the recommended series. */
static inline VeilWhoPaysQuestion veil_who_pays_question(VeilDecision decision)
{
    return (VeilWhoPaysQuestion){decision, VEIL_UNSET, VEIL_UNSET, VEIL_RATE_SENSITIVITY, NAN};
}

/* The question as it is typed. Start from veil_settings_init(veil_who_pays_settings, …). */
typedef struct {
    char *subgroup;
    double threshold;
    char *positive;
    guint rate;
    char *series;
    double epsilon;
} VeilWhoPaysSettings;

extern const VeilSetting veil_who_pays_settings[];

/* Looks the names up, so that a mistake is found before the study is run. */
gboolean veil_who_pays_read_settings(const VeilWhoPaysSettings *settings, const VeilCohort *cohort,
                                     const VeilStudySettings *study, VeilWhoPaysQuestion *question,
                                     GError **error);

/* The answer for one series. Immutable. */
typedef struct {
    VeilStudy *study;
    VeilWhoPaysQuestion question; /* with its series settled */
    guint first_point;            /* the series' points in the study */
    guint point_count;
    guint focus;       /* of those, the one to sum up; VEIL_UNSET while none has a result */
    guint group_count; /* subgroups, or else classes */
    GStrv group_names;
    VeilSubgroups subgroups; /* none where classes are compared */
    VeilRates *everyone;     /* one a point */
    VeilRates *groups;       /* point by point, then group by group */
} VeilWhoPays;

/* NULL only if stopped; `job` may be NULL. Quick, but it grows with the cohort. */
VeilWhoPays *veil_who_pays_new(const VeilStudy *study, const VeilWhoPaysQuestion *question,
                               VeilJob *job, GError **error);
VEIL_DECLARE_SHARED(VeilWhoPays, veil_who_pays)

/* `point` counts from the series' first. */
static inline const VeilRates *veil_who_pays_at(const VeilWhoPays *answer, guint point, guint group)
{
    return &answer->groups[(size_t)point * answer->group_count + group];
}

/* The name of the column that makes the subgroups, or NULL. */
const char *veil_who_pays_get_column(const VeilWhoPays *answer);

/* The caller frees these. What the answer shows, in a few sentences: */
char *veil_who_pays_summarise(const VeilWhoPays *answer);
/* How classes were named, and what the intervals are: */
char *veil_who_pays_explain(const VeilWhoPays *answer);
/* One row for each point and group: */
char *veil_who_pays_to_csv(const VeilWhoPays *answer);
/* The command line that reproduces it: */
char *veil_who_pays_to_command(const VeilWhoPays *answer);

/* Adds the member "who_pays", with results for every series. Fails only if stopped. */
gboolean veil_who_pays_add_json(const VeilWhoPays *answer, JsonBuilder *json, VeilJob *job,
                                GError **error);
