/* Saving a released model together with its privacy card. */
#include "app/share/sharing.h"
#include "base/i18n.h"
#include "report/report.h"

void veil_saved_model_free(VeilSavedModel *saved)
{
    veil_released_unref(saved->released);
    g_free(saved->model_path);
    g_free(saved->card_path);
    g_free(saved);
}

/* Picks an unused name, since the user was not asked about replacing a file. */
static char *name_card(const char *model_path)
{
    g_autofree char *stem = g_strdup(model_path);
    if (g_str_has_suffix(stem, VEIL_MODEL_SUFFIX))
        stem[strlen(stem) - strlen(VEIL_MODEL_SUFFIX)] = '\0';
    char *path = g_strdup_printf("%s-%s.pdf", stem, _("privacy-card"));
    for (guint i = 2; g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); i++) {
        g_free(path);
        path = g_strdup_printf("%s-%s-%u.pdf", stem, _("privacy-card"), i);
    }
    return path;
}

gboolean veil_sharing_write_card(const VeilReleased *released, const char *path, VeilJob *job,
                                 GError **error)
{
    const VeilReportRequest request = {.ledger_name = released->cohort, .is_card_only = TRUE};
    return veil_report_write(&request, path, NULL, job, error);
}

gboolean veil_sharing_save_model(const VeilReleased *released, const char *path, VeilJob *job,
                                 GError **error)
{
    VeilSavedModel *saved = g_new0(VeilSavedModel, 1);
    saved->released = veil_released_ref(released);
    gboolean is_done = veil_released_save(released, path, error);
    if (is_done)
        saved->model_path = g_strdup(path);
    /* No card is written beside a pipe or a device. */
    if (is_done && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *card = name_card(path);
        is_done = veil_sharing_write_card(released, card, job, error);
        if (is_done)
            saved->card_path = g_steal_pointer(&card);
    }
    veil_job_publish(job, saved, (GDestroyNotify)veil_saved_model_free);
    return is_done;
}
