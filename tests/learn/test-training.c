/* Faults that other libraries of private training have shipped. */
#include "learn/adam.h"
#include "learn/networks.h"
#include "learn/training.h"
#include "support/support.h"

#include <math.h>

enum {
    PATIENTS = 65
};

/* One run, with all the noise that it drew. */
typedef struct {
    VeilSampling sampling;
    guint steps;
    double epsilon;
    guint stream;
    gboolean reads_epsilon;
    gboolean zeroes_gradients;

    VeilNoise *gate;
    size_t length;
    guint empty_batches;
    GArray *noisy_sums;
    float *parameters;
} Run;

static void clear_run(Run *run)
{
    veil_noise_free(run->gate);
    g_array_unref(run->noisy_sums);
    g_free(run->parameters);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, clear_run)

static double get_spent(const Run *run)
{
    return veil_noise_get_guarantee(run->gate, VEIL_UNIT_PATIENT, 0, 0).epsilon;
}

static void before_noise(const VeilNoisySum *sum, gpointer data)
{
    Run *run = data;
    run->empty_batches += veil_dot(sum->sum, sum->sum, sum->length) == 0;
    if (run->zeroes_gradients)
        memset(sum->sum, 0, sum->length * sizeof(float));
    if (run->reads_epsilon)
        g_assert_cmpfloat(get_spent(run), <=, run->epsilon);
}

static void after_noise(const VeilNoisySum *sum, gpointer data)
{
    g_array_append_vals(((Run *)data)->noisy_sums, sum->sum, (guint)sum->length);
}

static gpointer train(gpointer data)
{
    Run *run = data;
    g_autoptr(VeilCohort) cohort = veil_toy_cohort(PATIENTS, VEIL_GRAPH_DIRECTED);
    g_autoptr(VeilNetwork) network = new_network(0, cohort);
    g_autoptr(VeilRandom) root = veil_random_new(1);
    g_autoptr(VeilRandom) random = veil_random_new_child(root, "run", run->stream);
    g_autofree guint32 *nodes = veil_random_permutation(random, PATIENTS);
    const VeilNoiseTap tap = {before_noise, after_noise, run};
    VeilMechanism plan = {0};
    veil_mechanism_add_steps(&plan, &run->sampling, run->steps);
    run->gate = veil_noise_new(&plan, run->epsilon, 1e-5, random, &tap, NULL, NULL);
    run->noisy_sums = g_array_new(FALSE, FALSE, sizeof(float));
    run->length = network->parameter_count;
    const VeilTraining training = {nodes, cohort->labels, run->sampling,    run->steps, 0.01,
                                   0.5,   run->gate,      .is_exact = FALSE};
    run->parameters = veil_train(network, &training, random, NULL, NULL);
    return NULL;
}

static VeilSampling poisson(guint batch)
{
    return (VeilSampling){
        .kind = VEIL_SAMPLING_POISSON, .population = PATIENTS, .batch = batch, .terms = 1};
}

static const float *view_sums(const Run *run)
{
    return &g_array_index(run->noisy_sums, float, 0);
}

static void test_empty_batches_take_a_noisy_step(void)
{
    g_auto(Run) run = {.sampling = poisson(1), .steps = 1000, .epsilon = 3};
    train(&run);
    g_assert_cmpuint(run.noisy_sums->len, ==, 1000 * run.length);
    g_assert_cmpfloat_with_epsilon(run.empty_batches, 1000 * pow(64.0 / 65, 65), 60);
    for (size_t step = 0; step < run.steps; step++)
        g_assert_cmpfloat(view_sums(&run)[step * run.length], !=, 0);
    g_assert_cmpfloat(get_spent(&run), <=, 3);
    g_assert_cmpfloat(get_spent(&run), >=, 0.97 * 3);
}

static void test_batch_larger_than_data(void)
{
    g_auto(Run) whole = {.sampling = poisson(PATIENTS), .steps = 25, .epsilon = 5};
    g_auto(Run) larger = {.sampling = poisson(1000), .steps = 25, .epsilon = 5};
    train(&whole);
    train(&larger);
    g_assert_cmpmem(whole.parameters, whole.length * sizeof(float), larger.parameters,
                    larger.length * sizeof(float));
    /* The exact Gaussian mechanism at (5, 1e-5) has strength 1.121242. */
    g_assert_cmpfloat_with_epsilon(veil_noise_get_multiplier(larger.gate), 5 / 1.121242, 5e-3);
}

static void test_reading_epsilon_changes_nothing(void)
{
    g_auto(Run) quiet = {.sampling = poisson(16), .steps = 12, .epsilon = 2};
    g_auto(Run) read = {.sampling = poisson(16), .steps = 12, .epsilon = 2, .reads_epsilon = TRUE};
    train(&quiet);
    train(&read);
    g_assert_cmpmem(quiet.parameters, quiet.length * sizeof(float), read.parameters,
                    read.length * sizeof(float));
    g_assert_cmpfloat(get_spent(&quiet), ==, get_spent(&read));
}

static void check_deviation(VeilSampling sampling, double sensitivity)
{
    g_auto(Run) run = {.sampling = sampling, .steps = 300, .epsilon = 4, .zeroes_gradients = TRUE};
    train(&run);
    const double variance = veil_dot(view_sums(&run), view_sums(&run), run.noisy_sums->len) /
                            (double)run.noisy_sums->len;
    g_assert_cmpfloat_with_epsilon(sqrt(variance) / veil_noise_get_multiplier(run.gate),
                                   sensitivity, 0.015 * sensitivity);
}

static void test_noise_on_the_sum(void)
{
    const double clip = 0.5;
    check_deviation(poisson(16), clip);
    check_deviation(
        (VeilSampling){
            .kind = VEIL_SAMPLING_FIXED, .population = PATIENTS, .batch = 16, .terms = 6},
        2 * 6 * clip);
    check_deviation(
        (VeilSampling){
            .kind = VEIL_SAMPLING_FIXED, .population = PATIENTS, .batch = PATIENTS, .terms = 111},
        2 * PATIENTS * clip);
}

static void check_uncorrelated(const float *a, const float *b, size_t length)
{
    const double correlation =
        veil_dot(a, b, length) / sqrt((double)veil_dot(a, a, length) * veil_dot(b, b, length));
    g_assert_cmpfloat(fabs(correlation), <, 5 / sqrt((double)length));
}

static void test_noise_is_uncorrelated(void)
{
    g_auto(Run) first = {
        .sampling = poisson(65), .steps = 100, .epsilon = 1, .zeroes_gradients = 1};
    g_auto(Run) second = first;
    second.stream = 1;
    GThread *thread = g_thread_new("second", train, &second);
    train(&first);
    g_thread_join(thread);
    check_uncorrelated(view_sums(&first), view_sums(&second), first.noisy_sums->len);

    /* Noise repeated in any two layers or steps would show at the lag between them. */
    for (size_t lag = 1; lag <= 2 * first.length; lag++)
        check_uncorrelated(view_sums(&first), view_sums(&first) + lag, first.noisy_sums->len - lag);
}

static void test_fixed_batches_have_no_repeats(void)
{
    const VeilSampling sampling = {
        .kind = VEIL_SAMPLING_FIXED, .population = PATIENTS, .batch = 13, .terms = 6};
    g_autoptr(VeilRandom) random = veil_random_new(2);
    guint picks[PATIENTS] = {0};
    for (int step = 0; step < 5000; step++) {
        guint32 batch[PATIENTS];
        gboolean seen[PATIENTS] = {0};
        g_assert_cmpuint(veil_sampling_draw(&sampling, random, batch), ==, 13);
        for (size_t i = 0; i < 13; i++) {
            g_assert_false(seen[batch[i]]);
            seen[batch[i]] = TRUE;
            picks[batch[i]]++;
        }
    }
    for (size_t i = 0; i < PATIENTS; i++)
        g_assert_cmpfloat_with_epsilon(picks[i], 1000, 130);
}

static void test_overspending_shows(void)
{
    g_autoptr(VeilRandom) random = veil_random_new(3);
    const VeilMechanism plan = {.gaussians = 1};
    g_autoptr(VeilNoise) gate = veil_noise_new(&plan, 5, 1e-5, random, NULL, NULL, NULL);
    float sum = 0;
    for (int i = 0; i < 5; i++)
        veil_noise_release_sum(gate, 1, 1, &sum, 1);
    g_assert_cmpfloat_with_epsilon(veil_noise_get_guarantee(gate, VEIL_UNIT_PATIENT, 0, 0).epsilon,
                                   13.3, 0.1);
}

static void test_adam_ignores_scale(void)
{
    const float gradient[] = {1e-3F, -2e4F};
    float parameters[] = {0, 0};
    g_auto(VeilAdam) adam = veil_adam_new(2, 0.01);
    for (int step = 0; step < 10; step++)
        veil_adam_step(&adam, gradient, parameters);
    g_assert_cmpfloat_with_epsilon(parameters[0], -0.1, 1e-5);
    g_assert_cmpfloat_with_epsilon(parameters[1], 0.1, 1e-5);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/training/empty-batches", test_empty_batches_take_a_noisy_step);
    g_test_add_func("/training/large-batch", test_batch_larger_than_data);
    g_test_add_func("/training/reading-epsilon", test_reading_epsilon_changes_nothing);
    g_test_add_func("/training/noise-on-the-sum", test_noise_on_the_sum);
    g_test_add_func("/training/uncorrelated-noise", test_noise_is_uncorrelated);
    g_test_add_func("/training/fixed-batches", test_fixed_batches_have_no_repeats);
    g_test_add_func("/training/overspending", test_overspending_shows);
    g_test_add_func("/training/adam", test_adam_ignores_scale);
    return g_test_run();
}
