#include "support/intake.h"

void veil_test_set_options(const char *options, VeilTableSettings *table, VeilCohortSettings *roles)
{
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (char **word = words; *word != NULL; word += 2) {
        const char *name = *word + strlen("--");
        const VeilSetting *of_table = veil_settings_find(veil_table_settings, name);
        g_assert_true(of_table != NULL
                          ? veil_setting_parse(of_table, table, word[1], NULL)
                          : veil_setting_parse(veil_settings_find(veil_cohort_settings, name),
                                               roles, word[1], NULL));
    }
}

VeilIntake *veil_test_take_in_bytes(GBytes *table, const char *lines, const char *options,
                                    GError **error)
{
    char *text = g_strconcat("column,min,max,categories,type,unit,missing\n", lines, NULL);
    g_autoptr(GBytes) file = g_bytes_new_take(text, strlen(text));
    g_autoptr(VeilRanges) ranges = veil_ranges_read_bytes(file, "ranges.csv", NULL, error);
    g_assert_nonnull(ranges);
    VeilTableSettings settings;
    VeilCohortSettings roles;
    veil_settings_init(veil_table_settings, &settings);
    veil_settings_init(veil_cohort_settings, &roles);
    veil_test_set_options(options, &settings, &roles);
    const VeilIntakeRequest request = {"table.csv", &settings, &roles, ranges, roles.id == NULL};
    VeilIntake *intake = veil_intake_read_bytes(table, &request, NULL, error);
    veil_settings_clear(veil_table_settings, &settings);
    veil_settings_clear(veil_cohort_settings, &roles);
    return intake;
}

VeilIntake *veil_test_take_in(const char *table, const char *lines, const char *options,
                              GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(table, strlen(table));
    return veil_test_take_in_bytes(bytes, lines, options, error);
}
