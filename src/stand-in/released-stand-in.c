#include "stand-in/released-stand-in.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/replace.h"
#include "cohort/export.h"
#include "cohort/open.h"
#include "import/read.h"
#include "privacy/ledger.h"

VeilReleasedStandIn *veil_released_stand_in_new(VeilStandInCard *card, GBytes *csv)
{
    VeilReleasedStandIn *released = g_atomic_rc_box_new0(VeilReleasedStandIn);
    released->card = card;
    released->csv = csv;
    return released;
}

static void clear_released(VeilReleasedStandIn *released)
{
    g_clear_pointer(&released->card, veil_stand_in_card_unref);
    g_clear_pointer(&released->csv, g_bytes_unref);
}

VEIL_DEFINE_SHARED(VeilReleasedStandIn, veil_released_stand_in, clear_released)

VeilReleasedStandIn *veil_released_stand_in_load_from_ledger(gint64 number, GError **error)
{
    g_autoptr(GBytes) csv = NULL;
    g_autofree char *text = veil_ledger_dup_copy(number, &csv, error);
    g_autofree char *name = g_strdup_printf(_("release %d in the ledger"), (int)number);
    g_autoptr(VeilStandInCard) card =
        text != NULL ? veil_stand_in_card_from_text(text, strlen(text), name, error) : NULL;
    if (card == NULL)
        return NULL;
    if (csv == NULL || !veil_stand_in_card_matches(card, csv))
        return veil_fail_null(error, VEIL_ERROR_INPUT,
                              _("The ledger’s copy of release %d is damaged."), (int)number);
    VeilReleasedStandIn *released =
        veil_released_stand_in_new(g_steal_pointer(&card), g_steal_pointer(&csv));
    released->number = number;
    return released;
}

VeilCohort *veil_released_stand_in_open(const VeilReleasedStandIn *released, VeilJob *job,
                                        GError **error)
{
    g_autoptr(VeilTable) table =
        veil_table_read_bytes(released->csv, "stand-in.csv", NULL, job, error);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = g_strdup(released->card->outcome);
    VeilCohort *cohort = table != NULL ? veil_cohort_new(table, &settings, job, error) : NULL;
    veil_settings_clear(veil_cohort_settings, &settings);
    return cohort;
}

gboolean veil_stand_in_check_destination(const char *path, gboolean is_agreed,
                                         const char *const *inputs, GError **error)
{
    g_autofree char *card_path = veil_stand_in_card_dup_path(path);
    return veil_check_replaceable(path, is_agreed ? NULL : "\\z", inputs, error) &&
           veil_check_replaceable(card_path, VEIL_STAND_IN_CARD_START, inputs, error);
}

gboolean veil_released_stand_in_save(const VeilReleasedStandIn *released, const char *path,
                                     VeilJob *job, GError **error)
{
    if (veil_file_has_suffix(path, ".graphml")) {
        g_autoptr(VeilCohort) cohort = veil_released_stand_in_open(released, job, error);
        return cohort != NULL && veil_cohort_export(cohort, path, job, error);
    }
    /* The card goes first, so that the table is never there without it. */
    g_autofree char *card_path = veil_stand_in_card_dup_path(path);
    g_autofree char *card = veil_stand_in_card_to_text(released->card);
    return veil_file_write(card_path, card, strlen(card), VEIL_FILE_ORDINARY, error) &&
           veil_file_write(path, g_bytes_get_data(released->csv, NULL),
                           g_bytes_get_size(released->csv), VEIL_FILE_ORDINARY, error);
}
