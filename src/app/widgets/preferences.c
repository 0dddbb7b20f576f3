#include "app/widgets/preferences.h"

#include "base/installed.h"

#include "config.h"

#define SCHEME_KEY "colour-scheme"

/* g_settings_new() would abort without the schema. The program's own copy comes first. */
static GSettings *open_settings(void)
{
    GSettingsSchemaSource *source = g_settings_schema_source_get_default();
    g_autofree char *folder = veil_installed_find("glib-2.0/schemas", "data/desktop");
    GSettingsSchemaSource *own =
        folder != NULL ? g_settings_schema_source_new_from_directory(folder, source, FALSE, NULL)
                       : NULL;
    if (own != NULL)
        source = own;
    g_autoptr(GSettingsSchema) schema =
        source != NULL ? g_settings_schema_source_lookup(source, VEIL_APP_ID, TRUE) : NULL;
    g_clear_pointer(&own, g_settings_schema_source_unref);
    return schema != NULL ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

/* NULL also where the schema of an older version lacks `key`. */
static GSettings *find_settings(const char *key)
{
    static gboolean has_looked;
    static GSettings *settings;
    if (!has_looked)
        settings = open_settings();
    has_looked = TRUE;
    if (settings == NULL)
        return NULL;
    g_autoptr(GSettingsSchema) schema = NULL;
    g_object_get(settings, "settings-schema", &schema, NULL);
    return g_settings_schema_has_key(schema, key) ? settings : NULL;
}

GVariant *veil_preference_get(const char *key)
{
    GSettings *settings = find_settings(key);
    return settings != NULL ? g_settings_get_value(settings, key) : NULL;
}

void veil_preference_set(const char *key, GVariant *value)
{
    g_autoptr(GVariant) taken = g_variant_ref_sink(value);
    g_autoptr(GVariant) old = veil_preference_get(key);
    if (old != NULL && !g_variant_equal(old, taken))
        g_settings_set_value(find_settings(key), key, taken);
}

/* ---- The window ---- */

/* The default size is the one that a maximised window goes back to. */
static void remember_window(GtkWindow *window)
{
    int width = 0;
    int height = 0;
    gtk_window_get_default_size(window, &width, &height);
    if (width > 0 && height > 0) {
        veil_preference_set("window-width", g_variant_new_int32(width));
        veil_preference_set("window-height", g_variant_new_int32(height));
    }
    veil_preference_set("window-maximised", g_variant_new_boolean(gtk_window_is_maximized(window)));
}

void veil_preferences_follow_window(GtkWindow *window)
{
    g_autoptr(GVariant) width = veil_preference_get("window-width");
    g_autoptr(GVariant) height = veil_preference_get("window-height");
    g_autoptr(GVariant) maximised = veil_preference_get("window-maximised");
    if (width != NULL && height != NULL)
        gtk_window_set_default_size(window, g_variant_get_int32(width),
                                    g_variant_get_int32(height));
    if (maximised != NULL && g_variant_get_boolean(maximised))
        gtk_window_maximize(window);
    g_signal_connect(window, "unmap", G_CALLBACK(remember_window), NULL);
}

/* ---- Light and dark ---- */

static void change_scheme(GSimpleAction *action, GVariant *name, G_GNUC_UNUSED gpointer data)
{
    static const struct {
        const char *name;
        AdwColorScheme scheme;
    } schemes[] = {
        {"system", ADW_COLOR_SCHEME_DEFAULT},
        {"light", ADW_COLOR_SCHEME_FORCE_LIGHT},
        {"dark", ADW_COLOR_SCHEME_FORCE_DARK},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        if (!g_str_equal(schemes[i].name, g_variant_get_string(name, NULL)))
            continue;
        adw_style_manager_set_color_scheme(adw_style_manager_get_default(), schemes[i].scheme);
        g_simple_action_set_state(action, name);
        veil_preference_set(SCHEME_KEY, name);
    }
}

void veil_preferences_add_actions(GtkApplication *application)
{
    static const GActionEntry action = {
        .name = SCHEME_KEY,
        .parameter_type = "s",
        .state = "'system'",
        .change_state = change_scheme,
    };
    g_action_map_add_action_entries(G_ACTION_MAP(application), &action, 1, NULL);
    g_autoptr(GVariant) kept = veil_preference_get(SCHEME_KEY);
    if (kept != NULL)
        g_action_group_change_action_state(G_ACTION_GROUP(application), SCHEME_KEY, kept);
}
