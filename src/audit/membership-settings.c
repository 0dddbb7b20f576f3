#include "audit/membership.h"
#include "base/i18n.h"
#include "methods/list.h"

#define AT(field) offsetof(VeilMembershipSettings, field)

const char *veil_game_name_at(guint index)
{
    static const char *const names[] = {"label", "presence"};
    return index < G_N_ELEMENTS(names) ? names[index] : NULL;
}

static const char *game_title_at(guint index)
{
    static const char *const titles[] = {N_("Outcome"), N_("Presence")};
    return titles[index];
}

const VeilSetting veil_membership_settings[] = {
    {.name = "method",
     .title = N_("Methods"),
     .help = N_("The ways of learning to attack"),
     .type = VEIL_SETTING_CHOICE_LIST,
     .choice = veil_method_name_at,
     .choice_title = veil_method_title_at,
     .offset = AT(study.methods),
     .fallback = "mlp",
     .flags = VEIL_SETTING_DISTINCT,
     .placeholder = "LIST"},
    {.name = "epsilon",
     .title = N_("Privacy loss (ε)"),
     .help = N_("Privacy losses to attack; the same model without privacy (inf) always is too"),
     .type = VEIL_SETTING_NUMBER_LIST,
     .offset = AT(study.epsilons),
     .fallback = "1",
     .flags = VEIL_SETTING_INFINITE | VEIL_SETTING_DISTINCT,
     .min = 0.001,
     .max = 1000,
     .placeholder = "LIST"},
    {.name = "shadows",
     .title = N_("Shadow models"),
     .help = N_("Models that the attacker trains to learn from, an even number; more make the "
                "attack stronger"),
     .type = VEIL_SETTING_COUNT,
     .offset = AT(shadows),
     .fallback = "64",
     .min = 2 * VEIL_LEAST_PAIRS,
     .max = 1024,
     .placeholder = "N"},
    {.name = "game",
     .title = N_("Secret"),
     .help = N_("Whether the attacker guesses that a patient’s outcome was trained on, or that "
                "they were in the table at all"),
     .type = VEIL_SETTING_CHOICE,
     .choice = veil_game_name_at,
     .choice_title = game_title_at,
     .offset = AT(game),
     .fallback = "label",
     .placeholder = "NAME"},
    {0},
};

VeilMembershipSettings veil_membership_default_settings(void)
{
    VeilMembershipSettings settings = {0};
    veil_settings_init(veil_study_settings, &settings.study);
    veil_settings_init(veil_membership_settings, &settings);
    return settings;
}

static const VeilMembershipPreset presets[] = {
    {"overfit", N_("Overfit on purpose"),
     N_("A wide network, trained until it knows its patients by heart, beside the same with "
        "privacy. The leak is plainest on the synthetic cohort."),
     "method mlp epsilon inf,1 hidden 64 steps 200 learning-rate 0.03 shadows 32"},
    {"table-2", N_("Table 2: membership"),
     N_("The label game against DP-GCN and GAP, without privacy and at four epsilons."),
     "method gcn,gap epsilon inf,20,15,10,5 delta 1.31e-4 game label"},
};

const VeilMembershipPreset *veil_membership_preset_at(guint index)
{
    return index < G_N_ELEMENTS(presets) ? &presets[index] : NULL;
}

const char *veil_membership_preset_name_at(guint index)
{
    return index < G_N_ELEMENTS(presets) ? presets[index].name : NULL;
}

void veil_membership_preset_apply(const VeilMembershipPreset *preset, const char *const *kept,
                                  VeilMembershipSettings *settings)
{
    g_auto(GStrv) words = g_strsplit(preset->options, " ", -1);
    for (char **word = words; *word != NULL; word += 2) {
        if (kept != NULL && g_strv_contains(kept, word[0]))
            continue;
        const VeilSetting *own = veil_settings_find(veil_membership_settings, word[0]);
        const gboolean is_valid =
            own != NULL ? veil_setting_parse(own, settings, word[1], NULL)
                        : veil_setting_parse(veil_settings_find(veil_study_settings, word[0]),
                                             &settings->study, word[1], NULL);
        g_assert(is_valid);
    }
}
