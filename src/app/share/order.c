#include "app/share/order.h"

#include "base/file.h"

void veil_order_free(VeilOrder *order)
{
    veil_intake_unref(order->intake);
    g_clear_pointer(&order->rehearsal, veil_rehearsal_unref);
    veil_settings_clear(veil_release_settings, &order->model);
    g_free(order->model_path);
    g_free(order->stand_in_path);
    g_free(order);
}

static VeilStandInSettings plan_stand_in(const VeilOrder *order)
{
    return (VeilStandInSettings){order->model.cohort, order->model.are_other_patients,
                                 order->stand_in_epsilon, order->model.delta};
}

gboolean veil_order_check(const VeilOrder *order, GError **error)
{
    if (order->parts == VEIL_SHARE_MODEL) {
        const VeilLedgerCharge charge = veil_release_make_charge(order->intake, &order->model);
        return veil_release_check(order->intake->rows, &order->model, error) &&
               veil_ledger_check(&charge, error);
    }
    const VeilStandInSettings stand_in = plan_stand_in(order);
    return veil_stand_in_release_check(
        order->intake, &stand_in, order->parts == VEIL_SHARE_BOTH ? &order->model : NULL, error);
}

/* The stand-in goes first, since it is quick. */
static void make_parts(const VeilOrder *order, VeilShared *shared, VeilJob *job, GError **error)
{
    if ((order->parts & VEIL_SHARE_STAND_IN) != 0) {
        const VeilStandInSettings settings = plan_stand_in(order);
        shared->stand_in = veil_stand_in_release_run(order->intake, &settings, job, error);
        if (shared->stand_in == NULL)
            return;
    }
    if ((order->parts & VEIL_SHARE_MODEL) != 0)
        shared->model = veil_release_run(order->intake, &order->model, job, error);
    if (shared->model != NULL && order->rehearsal != NULL)
        shared->rehearsal = veil_rehearsal_ref(order->rehearsal);
}

gboolean veil_order_carry_out(VeilJob *job, gpointer data, GError **error)
{
    const VeilOrder *order = data;
    const char *const paths[] = {
        [VEIL_SHARE_MODEL] = order->model_path, [VEIL_SHARE_STAND_IN] = order->stand_in_path};
    for (guint part = VEIL_SHARE_MODEL; part <= VEIL_SHARE_STAND_IN; part++)
        if ((order->parts & part) != 0 && !veil_file_check_writable(paths[part], error))
            return FALSE;
    if (!veil_order_check(order, error))
        return FALSE;

    g_autoptr(GError) failure = NULL;
    g_autoptr(VeilDelivery) delivery = g_new0(VeilDelivery, 1);
    delivery->shared.intake = veil_intake_ref(order->intake);
    delivery->ledger_name = g_strdup(order->model.cohort);
    make_parts(order, &delivery->shared, job, &failure);
    const VeilShareParts made = veil_delivery_get_parts(delivery);
    for (guint part = VEIL_SHARE_MODEL; part <= VEIL_SHARE_STAND_IN; part++)
        if ((made & part) != 0)
            veil_delivery_save(delivery, part, paths[part], job, failure == NULL ? &failure : NULL);
    if (made != 0)
        veil_job_publish(job, g_steal_pointer(&delivery), (GDestroyNotify)veil_delivery_free);
    if (failure == NULL)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}
