#include "app/destination.h"

#include "base/replace.h"
#include "graph/collection-file.h"
#include "privacy/ledger.h"

typedef struct {
    gpointer owner;
    VeilListInputsFunc list;
} Reader;

static GSList *readers;

static void forget(gpointer reader, G_GNUC_UNUSED GObject *owner)
{
    readers = g_slist_remove(readers, reader);
    g_free(reader);
}

void veil_destination_spare(gpointer owner, VeilListInputsFunc list)
{
    Reader *reader = g_new(Reader, 1);
    *reader = (Reader){owner, list};
    readers = g_slist_prepend(readers, reader);
    g_object_weak_ref(owner, forget, reader);
}

gboolean veil_destination_check(const char *path, const char *input, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *ledger = veil_ledger_dup_path();
    g_strv_builder_add(builder, ledger);
    veil_source_list_files(input, builder);
    for (const GSList *link = readers; link != NULL; link = link->next) {
        const Reader *reader = link->data;
        reader->list(reader->owner, builder);
    }
    g_auto(GStrv) inputs = g_strv_builder_end(builder);
    return veil_check_replaceable(path, NULL, (const char *const *)inputs, error);
}
