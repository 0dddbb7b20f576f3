#include "app/frame/destination.h"

#include "base/replace.h"
#include "collection/collection-file.h"
#include "privacy/ledger-file.h"

typedef struct {
    gpointer owner;
    VeilListInputsFunc list;
} Reader;

#define EDITED_KEY "veil-edited-file"

static GSList *readers;
static GSList *editors;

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

static void forget_editor(G_GNUC_UNUSED gpointer data, GObject *editor)
{
    editors = g_slist_remove(editors, editor);
}

void veil_destination_allow(GtkWidget *editor, const char *path)
{
    g_object_set_data_full(G_OBJECT(editor), EDITED_KEY, g_strdup(path), g_free);
    editors = g_slist_prepend(editors, editor);
    g_object_weak_ref(G_OBJECT(editor), forget_editor, NULL);
}

static gboolean is_being_edited(const char *path)
{
    for (const GSList *link = editors; link != NULL; link = link->next)
        if (gtk_widget_get_mapped(link->data) &&
            g_strcmp0(g_object_get_data(link->data, EDITED_KEY), path) == 0)
            return TRUE;
    return FALSE;
}

gboolean veil_destination_check(const char *path, const char *input, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *ledger = veil_ledger_dup_path();
    for (const GSList *link = readers; link != NULL; link = link->next) {
        const Reader *reader = link->data;
        reader->list(reader->owner, builder);
    }
    g_auto(GStrv) open = g_strv_builder_end(builder);
    for (char **file = open; *file != NULL; file++)
        if (!is_being_edited(*file))
            g_strv_builder_add(builder, *file);
    g_strv_builder_add(builder, ledger);
    veil_source_list_files(input, builder);
    g_auto(GStrv) inputs = g_strv_builder_end(builder);
    return veil_check_replaceable(path, NULL, (const char *const *)inputs, error);
}
