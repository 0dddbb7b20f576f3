#include "release/release.h"

#include "base/error.h"
#include "base/i18n.h"
#include "methods/list.h"

static gboolean check_positive(const VeilRows *rows, const VeilReleaseSettings *settings,
                               GError **error)
{
    if (veil_release_find_positive(rows, settings) != VEIL_UNSET ||
        (settings->positive == NULL && isnan(settings->threshold)))
        return TRUE;
    /* A default such as the rarest class would come from the data. */
    g_autofree char *classes = g_strjoinv(", ", rows->class_names);
    return veil_fail(error, VEIL_ERROR_SETTING,
                     _("Say which class must not be missed (--positive). Choose one of: %s."),
                     classes);
}

gboolean veil_release_check_method(const VeilMethod *method, GError **error)
{
    return method->can_be_released ||
           veil_fail(
               error, VEIL_ERROR_SETTING,
               _("%s cannot be released: its predictions read other patients’ records, and "
                 "no epsilon covers the graph that links them. Choose additive, mlp or anchor."),
               method->name);
}

gboolean veil_release_check(const VeilRows *rows, const VeilReleaseSettings *settings,
                            GError **error)
{
    if (!veil_release_check_method(veil_method_at(settings->method), error))
        return FALSE;
    if (isnan(settings->epsilon))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("Say what the release may cost, with --epsilon."));
    if (settings->hidden.count > VEIL_MAX_HIDDEN_LAYERS)
        return veil_fail(error, VEIL_ERROR_SETTING, _("Give at most %d hidden layers."),
                         VEIL_MAX_HIDDEN_LAYERS);
    return check_positive(rows, settings, error);
}

VeilLedgerCharge veil_release_make_charge(const VeilIntake *intake,
                                          const VeilReleaseSettings *settings)
{
    return (VeilLedgerCharge){.name = settings->cohort != NULL ? settings->cohort : "",
                              .fingerprint = intake->marks.fingerprint,
                              .method = veil_method_name_at(settings->method),
                              .epsilon = settings->epsilon,
                              .delta = settings->delta,
                              .sketch = intake->marks.sketch,
                              .are_other_patients = settings->are_other_patients,
                              .file_fingerprint = intake->marks.file_fingerprint};
}

VeilReleased *veil_release_run(const VeilIntake *intake, const VeilReleaseSettings *settings,
                               VeilJob *job, GError **error)
{
    if (!veil_release_check(intake->rows, settings, error) ||
        !veil_release_check_memory(intake->rows, settings, error) || !veil_job_check(job, error))
        return NULL;
    const VeilLedgerCharge charge = veil_release_make_charge(intake, settings);
    g_autoptr(VeilLedgerAccount) account = veil_ledger_charge(&charge, error);
    if (account == NULL)
        return NULL;

    g_autoptr(VeilRandom) secret = veil_random_new_secret();
    g_autoptr(VeilReleased) trained =
        veil_release_train(intake->rows, settings, secret, NULL, job, error);
    if (trained == NULL)
        return NULL;
    const VeilLedgerEntry *entry =
        &g_array_index(account->entries, VeilLedgerEntry, account->entries->len - 1);
    trained->cohort = g_strdup(account->name);
    trained->date = g_strdup(entry->date);
    trained->epsilon_total = account->epsilon_total;
    trained->delta_total = account->delta;
    g_autofree char *text = veil_released_to_text(trained);
    VeilReleased *released = veil_released_from_text(text, strlen(text), account->name, error);
    /* The budget is spent, so the model is returned even if the ledger cannot store its copy. */
    if (released != NULL && veil_ledger_keep_copy(entry->number, text, NULL, NULL))
        released->number = entry->number;
    return released;
}
