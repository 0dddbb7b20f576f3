#include "stand-in/ledger-copy.h"

#include "base/replace.h"
#include "privacy/ledger.h"
#include "release/released.h"
#include "stand-in/released-stand-in.h"

gboolean veil_save_ledger_copy(gint64 number, const char *path, gboolean is_agreed,
                               const char *const *inputs, VeilJob *job, GError **error)
{
    g_autoptr(GBytes) table = NULL;
    g_autofree char *text = veil_ledger_dup_copy(number, &table, error);
    if (text == NULL)
        return FALSE;
    if (table == NULL) {
        g_autoptr(VeilReleased) model = veil_released_load_from_ledger(number, error);
        return model != NULL &&
               veil_check_replaceable(path, is_agreed ? NULL : VEIL_MODEL_START, inputs, error) &&
               veil_released_save(model, path, error);
    }
    g_autoptr(VeilReleasedStandIn) stand_in =
        veil_released_stand_in_load_from_ledger(number, error);
    return stand_in != NULL && veil_stand_in_check_destination(path, is_agreed, inputs, error) &&
           veil_released_stand_in_save(stand_in, path, job, error);
}
