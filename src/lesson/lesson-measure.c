#include "lesson/lesson-measure.h"

#include "base/error.h"
#include "base/i18n.h"
#include "methods/list.h"

#include <math.h>

typedef enum {
    SHARE,
    COUNT,
    NUMBER,
    AREA,
    LOSS, /* an epsilon, which is rounded upward */
} Style;

typedef enum {
    NOISE,
    GUESSED,
    CEILING,
    SPENT,
    ACCURACY,
    TRAINING,
    SPREAD,
    GUESSING,
    PATIENTS,
    ATTACK,
    CAUGHT,
    OWN_LINKS,
    DROPPED,
    CHANGED,
    REAL_EPSILON,
    GRAPHS,
    COPIES,
    DEGREE_DISTANCE,
    CLUSTERING_DISTANCE,
    DIAMETER_DISTANCE,
} Quantity;

struct VeilMeasure {
    const char *name;
    guint pages; /* a bit for each */
    Quantity quantity;
    Style style;
};

enum {
    TABLES = 1 << VEIL_LESSON_TWO_TABLES,
    STUDY = 1 << VEIL_LESSON_TRADE_OFF | 1 << VEIL_LESSON_HOMOPHILY,
    AUDIT = 1 << VEIL_LESSON_AUDIT,
    NEWCOMER = 1 << VEIL_LESSON_NEWCOMER,
    GENERATE = 1 << VEIL_LESSON_GENERATE,
};

static const VeilMeasure measures[] = {
    {"noise", TABLES, NOISE, NUMBER},
    {"guessed", TABLES, GUESSED, SHARE},
    {"ceiling", TABLES | AUDIT, CEILING, SHARE},
    {"spent", TABLES, SPENT, LOSS},
    {"accuracy", STUDY | AUDIT, ACCURACY, SHARE},
    {"training", STUDY, TRAINING, SHARE},
    {"spread", STUDY, SPREAD, SHARE},
    {"guessing", STUDY, GUESSING, SHARE},
    {"patients", STUDY | AUDIT | NEWCOMER, PATIENTS, COUNT},
    {"attack", AUDIT, ATTACK, AREA},
    {"caught", AUDIT, CAUGHT, SHARE},
    {"own-links", NEWCOMER, OWN_LINKS, COUNT},
    {"dropped", NEWCOMER, DROPPED, COUNT},
    {"changed", NEWCOMER, CHANGED, COUNT},
    {"real-epsilon", NEWCOMER, REAL_EPSILON, LOSS},
    {"graphs", GENERATE, GRAPHS, COUNT},
    {"copies", GENERATE, COPIES, COUNT},
    {"degree-distance", GENERATE, DEGREE_DISTANCE, NUMBER},
    {"clustering-distance", GENERATE, CLUSTERING_DISTANCE, NUMBER},
    {"diameter-distance", GENERATE, DIAMETER_DISTANCE, NUMBER},
};

const VeilMeasure *veil_measure_find(VeilLessonPage page, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        if ((measures[i].pages & 1u << page) == 0)
            continue;
        if (g_str_equal(measures[i].name, name))
            return &measures[i];
        g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", measures[i].name);
    }
    return veil_fail_null(error, VEIL_ERROR_SETTING,
                          _("This page does not measure “%s”. It measures: %s."), name, known->str);
}

static gboolean fits(const VeilStudyPoint *point, const VeilMeasureFilter *filter)
{
    return (filter->method == VEIL_UNSET || point->method == veil_method_at(filter->method)) &&
           (isnan(filter->epsilon) || point->epsilon == filter->epsilon) &&
           (isnan(filter->homophily) || point->target_homophily == filter->homophily);
}

static double read_tables(const VeilTwoTables *tables, Quantity quantity)
{
    return quantity == NOISE     ? tables->deviation
           : quantity == GUESSED ? tables->guessed
           : quantity == CEILING ? tables->ceiling
                                 : tables->spent;
}

static double read_study(const VeilStudy *study, Quantity quantity, const VeilMeasureFilter *filter)
{
    if (quantity == GUESSING)
        return study->guessing[VEIL_SCORE_ACCURACY];
    for (guint i = 0; i < study->point_count; i++) {
        const VeilStudyPoint *point = &study->points[i];
        if (fits(point, filter))
            return quantity == TRAINING ? point->train_accuracy.mean
                   : quantity == SPREAD ? point->scores[VEIL_SCORE_ACCURACY].sd
                                        : point->scores[VEIL_SCORE_ACCURACY].mean;
    }
    return NAN;
}

/* Rates are at the last of the reported false-positive rates, which is 1%. */
static double read_audit(const VeilMembership *audit, Quantity quantity,
                         const VeilMeasureFilter *filter)
{
    const guint rate = VEIL_RATE_COUNT - 1;
    for (guint i = 0; i < audit->point_count; i++) {
        const VeilMembershipResult *result = audit->results[i];
        const VeilAttackResult *online = &result->attacks[VEIL_ATTACK_ONLINE];
        if (fits(&result->point, filter))
            return quantity == ATTACK   ? online->roc.auc
                   : quantity == CAUGHT ? online->rates[rate].tpr
                   : quantity == CEILING
                       ? veil_membership_get_ceiling(audit, i, veil_membership_fprs[rate])
                       : result->accuracy;
    }
    return NAN;
}

static double read_newcomer(const VeilNewcomer *newcomer, Quantity quantity)
{
    if (quantity == REAL_EPSILON)
        return newcomer->real_epsilon;
    return quantity == OWN_LINKS ? newcomer->cohort->k
           : quantity == DROPPED ? newcomer->dropped->len
                                 : veil_newcomer_count_changes(newcomer);
}

static double read_session(const VeilGenerationSession *session, Quantity quantity)
{
    const VeilScoreboardRow *row = veil_session_current_row(session);
    if (row == NULL)
        return NAN;
    guint copies = 0;
    for (guint i = 0; i < row->profiles->count; i++)
        copies += (guint)veil_scoreboard_is_copy(row, i);
    if (quantity == GRAPHS || quantity == COPIES)
        return quantity == GRAPHS ? row->profiles->count : copies;
    return row->whole_mmd.of[quantity == DEGREE_DISTANCE       ? VEIL_TRAIT_DEGREE
                             : quantity == CLUSTERING_DISTANCE ? VEIL_TRAIT_CLUSTERING
                                                               : VEIL_TRAIT_DIAMETER];
}

double veil_measure_read(const VeilMeasure *measure, const VeilTrial *trial,
                         const VeilMeasureFilter *filter)
{
    if (!veil_trial_is_done(trial))
        return NAN;
    if (measure->quantity == PATIENTS)
        return trial->cohort->patient_count;
    return trial->tables != NULL     ? read_tables(trial->tables, measure->quantity)
           : trial->study != NULL    ? read_study(trial->study, measure->quantity, filter)
           : trial->audit != NULL    ? read_audit(trial->audit, measure->quantity, filter)
           : trial->newcomer != NULL ? read_newcomer(trial->newcomer, measure->quantity)
                                     : read_session(trial->session, measure->quantity);
}

VeilNumberText veil_measure_show(const VeilMeasure *measure, double value)
{
    if (measure->style == SHARE || isnan(value))
        return veil_number_show_percent(value, 1);
    if (measure->style == AREA)
        return veil_number_show_fixed(value, 2);
    if (measure->style == COUNT)
        return veil_number_show_count((guint64)value);
    return measure->style == LOSS ? veil_number_show_upward(value, 3)
                                  : veil_number_show(value, value < 10 ? 2 : 4);
}
