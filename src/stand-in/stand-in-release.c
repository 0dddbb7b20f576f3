#include "stand-in/stand-in-release.h"

#include "attacks/odds.h"
#include "stand-in/advice.h"
#include "stand-in/synthesis.h"

#include <math.h>

VeilCost veil_stand_in_find_cost(const VeilRanges *dictionary, double epsilon, double delta)
{
    return (VeilCost){epsilon, delta, veil_synthesis_find_own_delta(dictionary, delta)};
}

static VeilLedgerCharge make_charge(const VeilIntake *intake, const VeilStandInSettings *settings)
{
    VeilLedgerCharge charge = veil_release_make_charge(
        intake, &(VeilReleaseSettings){.cohort = settings->cohort,
                                       .are_other_patients = settings->are_other_patients,
                                       .epsilon = settings->epsilon,
                                       .delta = settings->delta});
    charge.method = VEIL_STAND_IN_METHOD;
    charge.own_delta = veil_synthesis_find_own_delta(intake->rows->dictionary, settings->delta);
    return charge;
}

gboolean veil_stand_in_release_check(const VeilIntake *intake, const VeilStandInSettings *settings,
                                     const VeilReleaseSettings *model, GError **error)
{
    if (!veil_synthesis_check(intake->rows, error))
        return FALSE;
    const VeilLedgerCharge charge = make_charge(intake, settings);
    if (model == NULL)
        return veil_ledger_check(&charge, error);
    return veil_release_check(intake->rows, model, error) &&
           veil_release_check_memory(intake->rows, model, error) &&
           veil_ledger_check_both(&charge, (VeilCost){model->epsilon, model->delta, 0}, error);
}

static void list_columns(const VeilStandIn *stand_in, VeilStandInCard *card)
{
    card->columns = g_new0(char *, stand_in->column_count + 1);
    card->categories = g_new0(char *, stand_in->column_count + 1);
    for (guint32 column = 0, categories = 0; column < stand_in->column_count; column++) {
        card->columns[column] = g_strdup(stand_in->columns[column].name);
        if (stand_in->columns[column].levels != NULL)
            card->categories[categories++] = g_strdup(stand_in->columns[column].name);
    }
    card->outcome = g_strdup(card->columns[stand_in->outcome_column]);
}

/* It is handed nothing exact: the number of rows is the noisy one. */
static VeilReleasedStandIn *write_up(const VeilStandIn *stand_in, const VeilRanges *dictionary,
                                     const VeilLedgerAccount *account, const VeilLedgerEntry *entry)
{
    g_assert(!stand_in->is_rehearsal);
    char *text = veil_stand_in_to_csv(stand_in);
    GBytes *csv = g_bytes_new_take(text, strlen(text));
    const VeilStandInAdvice advice =
        veil_stand_in_advise(stand_in->row_count, dictionary, entry->epsilon, entry->delta);
    const double caught = veil_odds_for_epsilon(entry->epsilon, entry->delta - entry->own_delta,
                                                VEIL_USUAL_FALSE_ALARMS);
    VeilStandInCard *card = veil_stand_in_card_new();
    *card = (VeilStandInCard){
        .cohort = g_strdup(account->name),
        .date = g_strdup(entry->date),
        .guarantee = stand_in->guarantee,
        .epsilon_total = account->epsilon_total,
        .delta_total = account->delta,
        .false_alarms = VEIL_USUAL_FALSE_ALARMS,
        .caught = fmin(caught + entry->own_delta, 1),
        .rows = stand_in->row_count,
        .classes = g_strdupv(stand_in->columns[stand_in->outcome_column].levels),
        .dictionary = veil_ranges_to_csv(dictionary),
        .power = advice.power,
        .advice = veil_stand_in_list_advice(&advice),
        .digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, csv),
    };
    list_columns(stand_in, card);
    return veil_released_stand_in_new(card, csv);
}

VeilReleasedStandIn *veil_stand_in_release_run(const VeilIntake *intake,
                                               const VeilStandInSettings *settings, VeilJob *job,
                                               GError **error)
{
    if (!veil_synthesis_check(intake->rows, error) || !veil_job_check(job, error))
        return NULL;
    const VeilLedgerCharge charge = make_charge(intake, settings);
    g_autoptr(VeilLedgerAccount) account = veil_ledger_charge(&charge, error);
    if (account == NULL)
        return NULL;

    g_autoptr(VeilRandom) secret = veil_random_new_secret();
    const VeilSynthesis synthesis = {
        .epsilon = settings->epsilon, .delta = settings->delta, .random = secret};
    g_autoptr(VeilStandIn) stand_in = veil_synthesise(intake->rows, &synthesis, job, error);
    if (stand_in == NULL)
        return NULL;
    const VeilLedgerEntry *entry =
        &g_array_index(account->entries, VeilLedgerEntry, account->entries->len - 1);
    VeilReleasedStandIn *released = write_up(stand_in, intake->rows->dictionary, account, entry);
    g_autofree char *card = veil_stand_in_card_to_text(released->card);
    /* The budget is spent, so the stand-in is returned even if the ledger cannot store its copy. */
    if (veil_ledger_keep_copy(entry->number, card, released->csv, NULL))
        released->number = entry->number;
    return released;
}
