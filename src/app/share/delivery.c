#include "app/share/delivery.h"

#include "app/share/account-view.h"
#include "base/i18n.h"
#include "base/number.h"

static VeilSavedFile copy_file(VeilSavedFile file)
{
    return (VeilSavedFile){g_strdup(file.path), g_strdup(file.card_path)};
}

static void clear_file(VeilSavedFile *file)
{
    g_clear_pointer(&file->path, g_free);
    g_clear_pointer(&file->card_path, g_free);
}

VeilDelivery *veil_delivery_copy(const VeilDelivery *delivery)
{
    const VeilDelivery copy = {veil_shared_copy(&delivery->shared), g_strdup(delivery->ledger_name),
                               copy_file(delivery->model), copy_file(delivery->stand_in)};
    return g_memdup2(&copy, sizeof copy);
}

void veil_delivery_free(VeilDelivery *delivery)
{
    veil_shared_clear(&delivery->shared);
    g_free(delivery->ledger_name);
    clear_file(&delivery->model);
    clear_file(&delivery->stand_in);
    g_free(delivery);
}

VeilShareParts veil_delivery_get_parts(const VeilDelivery *delivery)
{
    if (delivery == NULL)
        return 0;
    return (delivery->shared.model != NULL ? VEIL_SHARE_MODEL : 0) |
           (delivery->shared.stand_in != NULL ? VEIL_SHARE_STAND_IN : 0);
}

VeilShareParts veil_delivery_get_unsaved(const VeilDelivery *delivery)
{
    if (delivery == NULL)
        return 0;
    return veil_delivery_get_parts(delivery) &
           ((delivery->model.path == NULL ? VEIL_SHARE_MODEL : 0) |
            (delivery->stand_in.path == NULL ? VEIL_SHARE_STAND_IN : 0));
}

/* Picks an unused name, since the user was not asked about replacing a file. */
static char *name_card(const char *beside, const char *suffix)
{
    g_autofree char *stem = g_strdup(beside);
    if (g_str_has_suffix(stem, suffix))
        stem[strlen(stem) - strlen(suffix)] = '\0';
    char *path = g_strdup_printf("%s-%s.pdf", stem, _("privacy-card"));
    for (guint i = 2; g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); i++) {
        g_free(path);
        path = g_strdup_printf("%s-%s-%u.pdf", stem, _("privacy-card"), i);
    }
    return path;
}

gboolean veil_delivery_write_card(const VeilDelivery *delivery, VeilShareParts part,
                                  const char *path, VeilJob *job, GError **error)
{
    const VeilReportRequest request = {
        .ledger_name = delivery->ledger_name,
        .is_card_only = TRUE,
        .shared = {.model = part == VEIL_SHARE_MODEL ? delivery->shared.model : NULL,
                   .stand_in = part == VEIL_SHARE_STAND_IN ? delivery->shared.stand_in : NULL}};
    return veil_report_write(&request, path, NULL, job, error);
}

gboolean veil_delivery_save(VeilDelivery *delivery, VeilShareParts part, const char *path,
                            VeilJob *job, GError **error)
{
    const gboolean is_model = part == VEIL_SHARE_MODEL;
    VeilSavedFile *file = is_model ? &delivery->model : &delivery->stand_in;
    /* Without the job, since what has been paid for is saved even after Cancel. */
    if (is_model ? !veil_released_save(delivery->shared.model, path, error)
                 : !veil_released_stand_in_save(delivery->shared.stand_in, path, NULL, error))
        return FALSE;
    clear_file(file);
    file->path = g_strdup(path);
    /* No card is written beside a pipe or a device. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    g_autofree char *card = name_card(path, is_model ? VEIL_MODEL_SUFFIX : ".csv");
    if (!veil_delivery_write_card(delivery, part, card, job, error))
        return FALSE;
    file->card_path = g_steal_pointer(&card);
    return TRUE;
}

/* Of two parts, the model is charged last. */
char *veil_delivery_describe_total(const VeilDelivery *delivery)
{
    const VeilReleased *model = delivery->shared.model;
    const VeilReleasedStandIn *stand_in = delivery->shared.stand_in;
    g_autofree char *total = veil_describe_spending(model != NULL ? model->epsilon_total
                                                                  : stand_in->card->epsilon_total);
    const double delta = model != NULL ? model->delta_total : stand_in->card->delta_total;
    /* Translators: a cohort's name, "ε = 5" and a number. */
    return g_strdup_printf(_("Total so far for “%s”: %s at δ = %s."), delivery->ledger_name, total,
                           veil_number_show_upward(delta, 3).text);
}
