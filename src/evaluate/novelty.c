#include "evaluate/novelty.h"

#include "evaluate/isomorphism.h"

/* From a fingerprint to a list of the profiles that have it. */
static GHashTable *new_shelves(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static void shelve(GHashTable *shelves, VeilGraphProfile *profile)
{
    GPtrArray *shelf = g_hash_table_lookup(shelves, &profile->fingerprint);
    if (shelf == NULL) {
        shelf = g_ptr_array_new();
        g_hash_table_insert(shelves, &profile->fingerprint, shelf);
    }
    g_ptr_array_add(shelf, profile);
}

/* Leaves `twin` as it is if no graph of `owner` with the same fingerprint is isomorphic. */
static gboolean look_up(GHashTable *shelves, const VeilProfiles *owner,
                        const VeilGraphProfile *profile, guint *twin, VeilJob *job, GError **error)
{
    const GPtrArray *shelf = g_hash_table_lookup(shelves, &profile->fingerprint);
    gboolean same = FALSE;
    for (guint i = 0; shelf != NULL && i < shelf->len && !same; i++) {
        const VeilGraphProfile *other = shelf->pdata[i];
        if (!veil_job_check(job, error) ||
            !veil_decide_isomorphic(profile->graph, other->graph, &same, error))
            return FALSE;
        if (same)
            *twin = (guint)(other - owner->each);
    }
    return TRUE;
}

VeilTwins *veil_find_twins(const VeilProfiles *samples, const VeilProfiles *training, VeilJob *job,
                           GError **error)
{
    g_autoptr(GHashTable) trained_on = new_shelves();
    g_autoptr(GHashTable) seen = new_shelves();
    for (guint i = 0; training != NULL && i < training->count; i++)
        shelve(trained_on, &training->each[i]);
    g_autofree VeilTwins *twins = g_new(VeilTwins, samples->count);
    for (guint i = 0; i < samples->count; i++) {
        VeilGraphProfile *profile = &samples->each[i];
        twins[i] = (VeilTwins){VEIL_NO_TWIN, i};
        if (!look_up(seen, samples, profile, &twins[i].kind, job, error))
            return NULL;
        if (twins[i].kind != i) {
            twins[i].copy_of = twins[twins[i].kind].copy_of;
            continue;
        }
        shelve(seen, profile);
        if (training != NULL &&
            !look_up(trained_on, training, profile, &twins[i].copy_of, job, error))
            return NULL;
    }
    return g_steal_pointer(&twins);
}

static VeilTwins twins_of(const VeilProfiles *samples, const VeilTwins *twins,
                          const VeilGraphProfile *profile)
{
    return twins[profile - samples->each];
}

double veil_novelty(const VeilProfiles *samples, const VeilTwins *twins, const GPtrArray *list)
{
    double novel = 0;
    for (guint i = 0; i < list->len; i++)
        novel += twins_of(samples, twins, list->pdata[i]).copy_of == VEIL_NO_TWIN;
    return novel / list->len;
}

double veil_uniqueness(const VeilProfiles *samples, const VeilTwins *twins, const GPtrArray *list)
{
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < list->len; i++)
        g_hash_table_add(kinds, GUINT_TO_POINTER(twins_of(samples, twins, list->pdata[i]).kind));
    return (double)g_hash_table_size(kinds) / list->len;
}
