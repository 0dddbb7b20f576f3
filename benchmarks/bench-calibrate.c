/* Processor time to find the noise for a target epsilon with the tight accountant: for each
 * epsilon, the median of three. */
#include "base/startup.h"
#include "bench.h"
#include "privacy/accountant.h"

static const struct {
    const char *name;
    VeilMechanism mechanism;
} runs[] = {
    {"rate 0.004", {.poisson_steps = 500, .sampling_rate = 0.004}},
    {"rate 0.01", {.poisson_steps = 500, .sampling_rate = 0.01}},
    {"rate 0.05", {.poisson_steps = 500, .sampling_rate = 0.05}},
    {"rate 0.2", {.poisson_steps = 500, .sampling_rate = 0.2}},
    {"rate 0.5", {.poisson_steps = 500, .sampling_rate = 0.5}},
    {"DP-GCN", {.bounded_steps = 500, .population = 766, .batch = 256, .terms = 6}},
};

static double time_calibration(const VeilMechanism *mechanism, double epsilon)
{
    const double start = veil_bench_processor_now();
    double noise = 0;
    if (!veil_calibrate(mechanism, epsilon, 1e-5, NULL, &noise, NULL))
        g_error("Cannot calibrate for epsilon %g", epsilon);
    return veil_bench_processor_now() - start;
}

int main(void)
{
    veil_startup();
    veil_bench_at_most("The first calibration, which plans the Fourier transforms too",
                       1e3 * time_calibration(&runs[0].mechanism, 1), 100, "ms");
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        double slowest = 0;
        for (int epsilon = 1; epsilon <= 20; epsilon++) {
            double times[3];
            for (size_t round = 0; round < G_N_ELEMENTS(times); round++)
                times[round] = time_calibration(&runs[i].mechanism, epsilon);
            slowest = MAX(slowest, veil_bench_median(times, G_N_ELEMENTS(times)));
        }
        g_autofree char *work =
            g_strdup_printf("Calibrating 500 steps, %s: slowest of epsilon 1 to 20", runs[i].name);
        veil_bench_at_most(work, 1e3 * slowest, 100, "ms");
    }
    return 0;
}
