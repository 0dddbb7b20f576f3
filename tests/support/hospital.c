#include "support/hospital.h"

#include "release/release.h"
#include "support/intake.h"
#include "support/support.h"

static char *make_table(guint64 seed, const char *header, const char *const *classes,
                        guint patients, const char *more)
{
    g_autoptr(VeilRandom) random = veil_random_new(seed);
    GString *csv = g_string_new(header);
    for (guint row = 0; row < patients; row++) {
        const guint32 age = 30 + veil_random_below(random, 60);
        const guint32 ef = 20 + veil_random_below(random, 50);
        const double risk = 1 / (1 + exp(2.5 - 0.06 * age + 0.06 * ef));
        g_string_append_printf(csv, "\n%u,%u,%s", age, ef,
                               classes[veil_random_uniform(random) < risk]);
    }
    g_string_append_printf(csv, "\n%s", more);
    return g_string_free(csv, FALSE);
}

char *veil_test_write_hospital(const char *name, const char *header, const char *const *classes,
                               guint patients, const char *more)
{
    g_autofree char *csv = make_table(1, header, classes, patients, more);
    return veil_test_write_file(name, csv, -1);
}

char *veil_test_release_hospital(void)
{
    g_autofree char *csv =
        make_table(2, "age,ef,outcome", (const char *[]){"well", "ill"}, 2000, "");
    g_autoptr(VeilIntake) intake = veil_test_take_in(
        csv, "age,18,100,\nef,10,80,\noutcome,,,well|ill\n", "--label outcome", NULL);
    VeilReleaseSettings settings;
    veil_settings_init(veil_release_settings, &settings);
    settings.epsilon = 4;
    g_autoptr(VeilRandom) secret = veil_random_new(3);
    g_autoptr(VeilReleased) model =
        veil_release_train(intake->rows, &settings, secret, NULL, NULL, NULL);
    veil_settings_clear(veil_release_settings, &settings);
    /* In place of the ledger, which would not take a seed. */
    model->cohort = g_strdup("Made up");
    model->date = g_strdup("2026-01-01T00:00:00Z");
    model->epsilon_total = model->guarantee.epsilon;
    model->delta_total = model->guarantee.delta;
    char *path = veil_test_scratch_path("hospital" VEIL_MODEL_SUFFIX);
    g_autoptr(GError) error = NULL;
    veil_released_save(model, path, &error);
    g_assert_no_error(error);
    return path;
}
