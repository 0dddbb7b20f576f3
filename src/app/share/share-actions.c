#include "app/share/share-actions.h"

#include "app/share/apply-dialog.h"
#include "app/share/ledger-dialog.h"
#include "app/share/share-dialog.h"

/* The window owns it. */
typedef struct {
    GtkWindow *window;
    VeilWorkspace *workspace; /* the window's */
    GSimpleActionGroup *group;
    GtkWidget *dialog; /* weak; it is kept, hidden, until the cohort changes */
    char *ranges;      /* from a project, for the dialog to start from */
    VeilTable *table;  /* the table that `ranges` describe */
} Actions;

#define ACTIONS_KEY "veil-share-actions"

static void free_actions(gpointer data)
{
    Actions *actions = data;
    g_clear_weak_pointer(&actions->dialog);
    g_free(actions->ranges);
    g_clear_pointer(&actions->table, veil_table_unref);
    g_object_unref(actions->group);
    g_free(actions);
}

static void start(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *argument,
                  gpointer data)
{
    Actions *actions = data;
    if (actions->dialog == NULL)
        g_set_weak_pointer(
            &actions->dialog,
            veil_share_dialog_new(actions->window, actions->workspace, actions->ranges));
    gtk_window_present(GTK_WINDOW(actions->dialog));
}

static void show_dialog(GSimpleAction *action, G_GNUC_UNUSED GVariant *argument, gpointer data)
{
    GtkWindow *window = ((Actions *)data)->window;
    const char *name = g_action_get_name(G_ACTION(action));
    GtkWidget *dialog = g_str_equal(name, "ledger") ? veil_ledger_dialog_new(window)
                                                    : veil_apply_dialog_new(window);
    if (g_str_equal(name, "validate"))
        veil_apply_dialog_turn_to_validating(VEIL_APPLY_DIALOG(dialog));
    gtk_window_present(GTK_WINDOW(dialog));
}

static void forget(Actions *actions)
{
    GtkWidget *dialog = actions->dialog;
    g_clear_weak_pointer(&actions->dialog);
    if (dialog != NULL)
        gtk_window_destroy(GTK_WINDOW(dialog));
    g_clear_pointer(&actions->ranges, g_free);
    g_clear_pointer(&actions->table, veil_table_unref);
}

static const VeilSetting kept_settings[] = {{.name = "ranges", .type = VEIL_SETTING_TEXT}, {0}};

static void on_keep_view(GtkWindow *window)
{
    Actions *actions = g_object_get_data(G_OBJECT(window), ACTIONS_KEY);
    const char *ranges = actions->dialog != NULL
                             ? veil_share_dialog_get_ranges(VEIL_SHARE_DIALOG(actions->dialog))
                             : actions->ranges;
    veil_workspace_keep_view(actions->workspace, "sharing", kept_settings, &ranges);
}

static void on_restored(GtkWindow *window)
{
    Actions *actions = g_object_get_data(G_OBJECT(window), ACTIONS_KEY);
    const VeilCohort *cohort = veil_workspace_get_cohort(actions->workspace);
    forget(actions);
    if (cohort == NULL || cohort->table == NULL)
        return;
    veil_workspace_recall_view(actions->workspace, "sharing", kept_settings, &actions->ranges);
    actions->table = veil_table_ref(cohort->table);
}

static void on_cohort_changed(GtkWindow *window)
{
    Actions *actions = g_object_get_data(G_OBJECT(window), ACTIONS_KEY);
    const VeilCohort *cohort = veil_workspace_get_cohort(actions->workspace);
    const gboolean is_current =
        actions->dialog != NULL ? veil_share_dialog_is_current(VEIL_SHARE_DIALOG(actions->dialog))
                                : cohort != NULL && cohort->table == actions->table;
    if (!is_current)
        forget(actions);
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(actions->group), "start")),
        cohort != NULL);
}

void veil_share_actions_add(GtkWindow *window, VeilWorkspace *workspace)
{
    static const GActionEntry entries[] = {
        {.name = "start", .activate = start},
        {.name = "ledger", .activate = show_dialog},
        {.name = "apply", .activate = show_dialog},
        {.name = "validate", .activate = show_dialog},
    };
    Actions *actions = g_new(Actions, 1);
    *actions =
        (Actions){.window = window, .workspace = workspace, .group = g_simple_action_group_new()};
    g_object_set_data_full(G_OBJECT(window), ACTIONS_KEY, actions, free_actions);
    g_action_map_add_action_entries(G_ACTION_MAP(actions->group), entries, G_N_ELEMENTS(entries),
                                    actions);
    gtk_widget_insert_action_group(GTK_WIDGET(window), "share", G_ACTION_GROUP(actions->group));
    g_signal_connect_object(workspace, "cohort-changed", G_CALLBACK(on_cohort_changed), window,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(workspace, "keep-view", G_CALLBACK(on_keep_view), window,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(workspace, "restored", G_CALLBACK(on_restored), window,
                            G_CONNECT_SWAPPED);
    on_cohort_changed(window);
}
