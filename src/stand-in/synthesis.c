#include "stand-in/synthesis.h"

#include "base/capacity.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/number.h"
#include "stand-in/columns.h"
#include "stand-in/copula.h"

enum {
    LEAST_ROWS = 20,
    MOST_FITTED_ROWS = 20000, /* so many show a correlation to within 0.01 */
    MOST_LATENTS = 5,         /* for one column */
};

static const double classes_share = 0.03;
static const double margins_share = 0.43; /* of what is left by then */

typedef struct {
    const VeilRows *rows;
    const VeilSynthesis *synthesis;
    VeilJob *job;
    VeilPurse purse;
    guint column_count;
    VeilMargin *margins;

    VeilGroup group;     /* the real patients who take part */
    VeilClasses classes; /* theirs; an extra one holds any whose outcome is blank */
    double count;        /* of them, with noise */
} Making;

static void clear_making(Making *making)
{
    veil_noise_free(making->purse.noise);
    for (guint column = 0; column < making->column_count; column++)
        veil_margin_clear(&making->margins[column]);
    g_free(making->margins);
    g_free(making->group.patients);
    g_free((gpointer)making->classes.labels);
    g_free((gpointer)making->classes.shares);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Making, clear_making)

gboolean veil_synthesis_check(const VeilRows *rows, GError **error)
{
    const guint columns = rows->dictionary->rows->len;
    if (columns > VEIL_MAX_STAND_IN_COLUMNS)
        return veil_fail(
            error, VEIL_ERROR_LIMIT,
            _("A stand-in holds at most %d columns besides the outcome, and the ranges "
              "list %s. Keep those that matter most: each column makes the others "
              "rougher."),
            VEIL_MAX_STAND_IN_COLUMNS, veil_number_show_count(columns).text);
    const double bytes_per_cell = 40 + 2.0 * MOST_LATENTS * sizeof(float);
    return veil_check_memory(bytes_per_cell * columns * rows->count, _("This stand-in"), error);
}

double veil_synthesis_find_own_delta(const VeilRanges *dictionary, double delta)
{
    for (guint column = 0; column < dictionary->rows->len; column++) {
        const VeilRange *range = veil_ranges_get(dictionary, column);
        if (range->type != VEIL_COLUMN_NUMBER && range->categories == NULL)
            return delta / 100;
    }
    return 0;
}

static guint32 get_class(const VeilRows *rows, guint32 patient)
{
    return rows->labels[patient] != VEIL_NO_LABEL ? (guint32)rows->labels[patient]
                                                  : rows->class_count;
}

/* Blank outcomes make a class of their own if there clearly are some. Otherwise they are left out.
 */
static void count_classes(Making *making)
{
    const VeilRows *rows = making->rows;
    g_auto(VeilExactSum) sum = veil_exact_sum_new(rows->class_count + 1, 1);
    g_autofree float *noisy = g_new(float, sum.length);
    for (guint32 patient = 0; patient < rows->count; patient++)
        veil_exact_sum_count(&sum, get_class(rows, patient));
    const double deviation = veil_purse_release(&making->purse, classes_share, &sum, noisy);
    const guint32 classes =
        rows->class_count + (noisy[rows->class_count] > fmax(3 * deviation, 0.5));
    double *shares = g_new0(double, classes);
    for (guint32 label = 0; label < classes; label++)
        making->count += shares[label] = noisy[label];
    making->count = CLAMP(making->count, LEAST_ROWS, VEIL_MAX_PATIENTS);
    veil_project_counts(shares, classes, making->count);
    const double least = fmax(fmin(deviation / 2, 0.04 * making->count / classes), 2);
    double total = 0;
    for (guint32 label = 0; label < classes; label++)
        total += shares[label] = fmax(shares[label], least);
    for (guint32 label = 0; label < classes; label++)
        shares[label] /= total;

    guint8 *labels = g_new(guint8, rows->count + 1);
    making->group.patients = g_new(guint32, rows->count + 1);
    for (guint32 patient = 0; patient < rows->count; patient++) {
        labels[making->group.count] = (guint8)get_class(rows, patient);
        if (get_class(rows, patient) < classes)
            making->group.patients[making->group.count++] = patient;
    }
    making->classes = (VeilClasses){making->group.count, labels, classes, shares};
}

static gboolean measure_margins(Making *making, double own_delta, GError **error)
{
    const VeilSurvey survey = {making->rows, &making->group, making->count,
                               own_delta,    &making->purse, making->job};
    if (!veil_survey_columns(&survey, making->margins, error))
        return FALSE;
    double weight = 0;
    for (guint column = 0; column < making->column_count; column++)
        weight += veil_margin_weigh(&making->margins[column]);
    const double share = margins_share * making->purse.left / weight;
    for (guint column = 0; column < making->column_count; column++) {
        VeilMargin *margin = &making->margins[column];
        if (!veil_job_check(making->job, error))
            return FALSE;
        veil_margin_measure(margin, making->group.count, making->count,
                            share * veil_margin_weigh(margin), &making->purse);
    }
    veil_job_advance(making->job, 1);
    return TRUE;
}

static gboolean fit_copula(Making *making, const VeilLatents *latents, VeilCopula *copula,
                           GError **error)
{
    const VeilRandom *random = making->synthesis->random;
    const guint32 count = (guint32)fmin(round(making->count), MOST_FITTED_ROWS);
    g_auto(VeilBlanks) blanks =
        veil_blanks_new(&making->classes, count, latents->list->len, random);
    g_auto(VeilMatrix) places = veil_matrix_new(count, making->column_count);
    if (!veil_latents_place(latents, blanks.normals, blanks.random, places, making->job, error))
        return FALSE;
    g_auto(VeilMatrix) unrelated = veil_latents_score(latents, places);
    g_autoptr(VeilRandom) probes = veil_random_new_child(random, "probes", 0);
    g_auto(VeilMoments) moments = {0};
    if (!veil_moments_release(latents, &making->classes, making->count, &blanks.classes, unrelated,
                              &making->purse, probes, &moments, making->job, error))
        return FALSE;
    veil_job_advance(making->job, 1);
    return veil_copula_fit(latents, &moments, &blanks, unrelated, copula, making->job, error);
}

static void put_column(const Making *making, guint column, VeilMatrix places, VeilStandIn *stand_in)
{
    const VeilMargin *margin = &making->margins[column];
    const VeilRange *range = veil_ranges_get(making->rows->dictionary, column);
    const guint32 into = column + (column >= stand_in->outcome_column);
    const gboolean is_number = margin->levels == NULL || margin->is_whole;
    stand_in->columns[into] =
        (VeilMadeColumn){g_strdup(range->column), is_number ? NULL : g_strdupv(margin->levels)};
    for (size_t row = 0; row < places.rows; row++) {
        const double place = veil_matrix_row(places, row)[column];
        stand_in->cells[row * stand_in->column_count + into] =
            place >= margin->cell_count ? NAN
            : is_number                 ? veil_margin_find_number(margin, place)
                                        : floor(place);
    }
}

static VeilStandIn *draw(const Making *making, const VeilLatents *latents, const VeilCopula *copula,
                         GError **error)
{
    const VeilRows *rows = making->rows;
    const guint32 count = (guint32)round(making->count);
    g_auto(VeilBlanks) blanks =
        veil_blanks_new(&making->classes, count, latents->list->len, making->synthesis->random);
    g_auto(VeilMatrix) places = veil_matrix_new(count, making->column_count);
    if (!veil_copula_draw(copula, latents, &blanks, places, making->job, error))
        return NULL;
    VeilStandIn *stand_in = veil_stand_in_new();
    const guint32 width = stand_in->column_count = making->column_count + 1;
    stand_in->columns = g_new0(VeilMadeColumn, width);
    stand_in->outcome_column = rows->outcome_place;
    stand_in->row_count = count;
    stand_in->cells = g_new(double, (size_t)count *width);
    for (guint column = 0; column < making->column_count; column++)
        put_column(making, column, places, stand_in);
    stand_in->columns[rows->outcome_place] =
        (VeilMadeColumn){g_strdup(rows->outcome), g_strdupv(rows->class_names)};
    for (size_t row = 0; row < count; row++) {
        const guint8 label = blanks.classes.labels[row];
        stand_in->cells[row * width + rows->outcome_place] =
            label < rows->class_count ? (double)label : NAN;
    }
    return stand_in;
}

static VeilGuarantee make_guarantee(const Making *making)
{
    const guint32 not_covered = VEIL_ASPECT(CHOSEN_SETTINGS) | VEIL_ASPECT(DECLARATIONS) |
                                VEIL_ASPECT(REFUSALS) |
                                (making->rows->is_identified ? 0 : VEIL_ASPECT(SEVERAL_ROWS));
    VeilGuarantee guarantee = veil_noise_get_guarantee(making->purse.noise, VEIL_UNIT_PATIENT,
                                                       VEIL_ASPECT(STAND_IN), not_covered);
    g_assert(making->purse.left == 0 && guarantee.epsilon <= making->synthesis->epsilon);
    g_assert(making->synthesis->is_rehearsal || veil_noise_is_exact(making->purse.noise));
    guarantee.delta = making->synthesis->delta;
    guarantee.caveats = guarantee.delta * making->count >= 1 ? VEIL_CAVEAT_LARGE_DELTA : 0;
    return guarantee;
}

VeilStandIn *veil_synthesise(const VeilRows *rows, const VeilSynthesis *synthesis, VeilJob *job,
                             GError **error)
{
    if (!veil_synthesis_check(rows, error))
        return NULL;
    veil_job_begin_stage(job, _("Making the stand-in"), 3);
    const double own_delta = veil_synthesis_find_own_delta(rows->dictionary, synthesis->delta);
    const guint columns = rows->dictionary->rows->len;
    g_auto(Making) making = {rows, synthesis, job, .column_count = columns,
                             .margins = g_new0(VeilMargin, columns)};
    making.purse = (VeilPurse){veil_noise_new(&(VeilMechanism){.gaussians = 1}, synthesis->epsilon,
                                              synthesis->delta - own_delta, synthesis->random,
                                              synthesis->tap, job, error),
                               .is_exact = !synthesis->is_rehearsal, .left = 1};
    if (making.purse.noise == NULL)
        return NULL;
    count_classes(&making);
    if (!measure_margins(&making, own_delta, error))
        return NULL;
    g_auto(VeilLatents) latents = veil_latents_new(making.margins, columns, making.count);
    g_auto(VeilCopula) copula = {0};
    VeilStandIn *stand_in = fit_copula(&making, &latents, &copula, error)
                                ? draw(&making, &latents, &copula, error)
                                : NULL;
    if (stand_in == NULL)
        return NULL;
    stand_in->guarantee = make_guarantee(&making);
    stand_in->is_rehearsal = synthesis->is_rehearsal;
    return stand_in;
}
