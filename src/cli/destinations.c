#include "cli/destinations.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "collection/collection-file.h"
#include "collection/neighbourhoods.h"
#include "privacy/ledger-file.h"

static gboolean is_input(const VeilCommand *command, const VeilSetting *setting)
{
    static const char *const placeholders[] = {"FILE",  "TABLE",   "COHORT", "COLLECTION",
                                               "MODEL", "PROJECT", NULL};
    for (size_t i = 0; i < VEIL_MAX_OUTPUTS; i++)
        if (g_strcmp0(command->outputs[i].option, setting->name) == 0)
            return FALSE;
    return setting->placeholder != NULL && g_strv_contains(placeholders, setting->placeholder);
}

static void add_sources(char *const *sources, GStrvBuilder *inputs)
{
    for (; *sources != NULL; sources++) {
        const gboolean has_prefix = g_str_has_prefix(*sources, VEIL_NEIGHBOURHOODS_PREFIX);
        veil_source_list_files(*sources + (has_prefix ? strlen(VEIL_NEIGHBOURHOODS_PREFIX) : 0),
                               inputs);
    }
}

/* The options hold what a recipe gave them, so the files that it names count too. */
GStrv veil_invocation_list_inputs(const VeilInvocation *invocation, const VeilCommand *command)
{
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    g_autofree char *ledger = veil_ledger_dup_path();
    g_strv_builder_add(inputs, ledger);
    veil_source_list_files(invocation->recipe, inputs);
    add_sources(invocation->operands, inputs);
    for (size_t i = 0; i < VEIL_MAX_OPTION_GROUPS && command->groups[i].settings != NULL; i++) {
        const VeilOptionGroup *group = &command->groups[i];
        for (const VeilSetting *setting = group->settings; setting->name != NULL; setting++) {
            if (!is_input(command, setting))
                continue;
            g_auto(GStrv) paths =
                veil_setting_print(setting, G_STRUCT_MEMBER_P(invocation->options, group->offset));
            add_sources(paths, inputs);
        }
    }
    return g_strv_builder_end(inputs);
}

/* NULL if the option was not given. */
static const char *get_path(const VeilInvocation *invocation, const VeilCommand *command,
                            const char *option)
{
    for (size_t i = 0; i < VEIL_MAX_OPTION_GROUPS && command->groups[i].settings != NULL; i++) {
        const VeilOptionGroup *group = &command->groups[i];
        const VeilSetting *setting = veil_settings_find(group->settings, option);
        if (setting != NULL)
            return G_STRUCT_MEMBER(char *, invocation->options, group->offset + setting->offset);
    }
    g_error("%s has no option --%s", command->name, option);
}

gboolean veil_invocation_check_destinations(const VeilInvocation *invocation,
                                            const VeilCommand *command, GError **error)
{
    g_auto(GStrv) inputs = NULL;
    const char *paths[VEIL_MAX_OUTPUTS] = {0};
    for (size_t i = 0; i < VEIL_MAX_OUTPUTS && command->outputs[i].option != NULL; i++) {
        const VeilOutputOption *output = &command->outputs[i];
        const char *path = paths[i] = get_path(invocation, command, output->option);
        if (path == NULL || (output->names_folder != NULL && output->names_folder(path)))
            continue;
        if (*path == '\0')
            return veil_fail(error, VEIL_ERROR_USAGE, _("Give --%s a file of its own."),
                             output->option);
        for (size_t j = 0; j < i && !veil_file_is_stream(path); j++)
            if (paths[j] != NULL && veil_file_would_be_same(path, paths[j]))
                return veil_fail(
                    error, VEIL_ERROR_USAGE,
                    _("--%s and --%s name the same file. Give each a file of its own."),
                    command->outputs[j].option, output->option);
        if (inputs == NULL)
            inputs = veil_invocation_list_inputs(invocation, command);
        if (!veil_check_replaceable(path, output->start, (const char *const *)inputs, error))
            return FALSE;
    }
    return TRUE;
}
