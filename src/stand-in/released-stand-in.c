#include "stand-in/released-stand-in.h"

#include "base/error.h"
#include "base/file.h"
#include "base/i18n.h"
#include "base/replace.h"
#include "cohort/export.h"
#include "cohort/open.h"
#include "import/read.h"
#include "import/stand-in-file.h"
#include "io/bytes.h"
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

/* A `k` of 0 means the default graph. */
static VeilCohort *open_linked(const VeilReleasedStandIn *released, guint k, VeilDistance distance,
                               VeilJob *job, GError **error)
{
    g_autoptr(VeilTable) table =
        veil_table_read_stand_in(released->csv, released->card, "stand-in.csv", job, error);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.k = k > 0 ? k : settings.k;
    settings.distance = distance;
    return table != NULL ? veil_cohort_new(table, &settings, job, error) : NULL;
}

VeilCohort *veil_released_stand_in_open(const VeilReleasedStandIn *released, VeilJob *job,
                                        GError **error)
{
    return open_linked(released, 0, VEIL_DISTANCE_EUCLIDEAN, job, error);
}

static gboolean holds_stand_in(const char *path)
{
    g_autoptr(GBytes) bytes =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? veil_bytes_read(path, NULL, NULL) : NULL;
    g_autoptr(VeilStandInCard) card =
        bytes != NULL ? veil_stand_in_find_card(path, bytes, NULL) : NULL;
    return card != NULL;
}

gboolean veil_stand_in_check_destination(const char *path, gboolean is_agreed,
                                         const char *const *inputs, GError **error)
{
    if (veil_file_has_suffix(path, ".graphml"))
        return veil_check_replaceable(path, is_agreed ? NULL : VEIL_STAND_IN_GRAPHML_START, inputs,
                                      error);
    if (!veil_file_has_suffix(path, ".csv"))
        return veil_fail(error, VEIL_ERROR_USAGE,
                         _("End a stand-in’s name in .csv, for a table with its card beside it, or "
                           "in .graphml, for a graph."));
    /* A table's start cannot tell made-up patients from real ones, so only its card does. Inputs
     * are refused before the file is opened, in case it is the ledger. */
    g_autofree char *card_path = veil_stand_in_card_dup_path(path);
    return veil_check_replaceable(path, NULL, inputs, error) &&
           (is_agreed || holds_stand_in(path) ||
            veil_check_replaceable(path, VEIL_NO_START, inputs, error)) &&
           veil_check_replaceable(card_path, VEIL_STAND_IN_CARD_START, inputs, error);
}

gboolean veil_released_stand_in_save_linked(const VeilReleasedStandIn *released, const char *path,
                                            guint k, VeilDistance distance, VeilJob *job,
                                            GError **error)
{
    if (veil_file_has_suffix(path, ".graphml")) {
        g_autoptr(VeilCohort) cohort = open_linked(released, k, distance, job, error);
        return cohort != NULL && veil_cohort_export(cohort, path, job, error);
    }
    /* The card goes first, so that the table is never there without it. */
    g_autofree char *card_path = veil_stand_in_card_dup_path(path);
    g_autofree char *card = veil_stand_in_card_to_text(released->card);
    return veil_file_write(card_path, card, strlen(card), VEIL_FILE_ORDINARY, error) &&
           veil_file_write(path, g_bytes_get_data(released->csv, NULL),
                           g_bytes_get_size(released->csv), VEIL_FILE_ORDINARY, error);
}

gboolean veil_released_stand_in_save(const VeilReleasedStandIn *released, const char *path,
                                     VeilJob *job, GError **error)
{
    return veil_released_stand_in_save_linked(released, path, 0, VEIL_DISTANCE_EUCLIDEAN, job,
                                              error);
}
