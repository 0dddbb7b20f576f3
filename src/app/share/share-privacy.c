/* The third step of sharing: the method, and privacy as an epsilon or as an attack's odds. */
#include "app/share/sharing.h"
#include "app/widgets/label.h"
#include "app/widgets/setting-row.h"
#include "app/widgets/template.h"
#include "attacks/odds.h"
#include "base/i18n.h"
#include "methods/list.h"
#include "release/odds-figure.h"

#include <math.h>

#define VEIL_TYPE_SHARE_PRIVACY (veil_share_privacy_get_type())
G_DECLARE_FINAL_TYPE(VeilSharePrivacy, veil_share_privacy, VEIL, SHARE_PRIVACY, AdwBin)

#define FIRST_EPSILON 2.0

/* In the order of the template's list. */
static const double false_alarm_rates[] = {0.001, VEIL_USUAL_FALSE_ALARMS, 0.05, 0.1};

struct _VeilSharePrivacy {
    AdwBin parent;
    GtkListBox *methods;
    GtkBox *others;
    GtkListBox *levels;
    GtkListBox *details;
    GtkSpinButton *tolerated;
    GtkDropDown *false_alarms;
    GtkLabel *meaning;

    VeilSharing *sharing;
    VeilSettingRow *epsilon;
    VeilSettingRow *delta;
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(VeilSharePrivacy, veil_share_privacy, ADW_TYPE_BIN)

/* ---- Epsilon and odds ---- */

static void show_odds(VeilSharePrivacy *self)
{
    const VeilReleaseSettings *settings = &self->sharing->settings;
    const double false_alarms = self->sharing->false_alarms;
    if (isnan(settings->epsilon)) {
        gtk_label_set_text(self->meaning,
                           _("Give an epsilon, or the attack success that you tolerate."));
        return;
    }
    const guint caught = veil_odds_out_of_100(
        veil_odds_for_epsilon(settings->epsilon, settings->delta, false_alarms));
    /* Guessing alone catches as many as the false-alarm rate, so the minimum lies just above it. */
    self->is_showing = TRUE;
    gtk_spin_button_set_range(self->tolerated, floor(100 * false_alarms + 1e-9) + 1,
                              MAX(caught, 99));
    gtk_spin_button_set_value(self->tolerated, caught);
    self->is_showing = FALSE;
    g_autofree char *text =
        veil_odds_describe_attack(settings->epsilon, settings->delta, false_alarms);
    gtk_label_set_text(self->meaning, text);
}

static void on_setting_changed(G_GNUC_UNUSED const VeilSetting *setting, gpointer self)
{
    show_odds(self);
}

static void on_tolerated(VeilSharePrivacy *self)
{
    if (self->is_showing)
        return;
    VeilReleaseSettings *settings = &self->sharing->settings;
    const double caught = MIN(gtk_spin_button_get_value_as_int(self->tolerated), 99) / 100.0;
    const double epsilon =
        veil_odds_to_epsilon(caught, settings->delta, self->sharing->false_alarms);
    if (epsilon > 0)
        settings->epsilon = epsilon;
    veil_setting_row_refresh(self->epsilon);
    show_odds(self);
}

/* Epsilon is kept, so that choosing another false-alarm rate never changes the risk. */
static void on_false_alarms(VeilSharePrivacy *self)
{
    if (self->sharing == NULL)
        return;
    self->sharing->false_alarms = false_alarm_rates[gtk_drop_down_get_selected(self->false_alarms)];
    show_odds(self);
}

static VeilSettingRow *add_setting(VeilSharePrivacy *self, GtkListBox *list, const char *name)
{
    GtkWidget *row = veil_setting_row_new(veil_settings_find(veil_release_settings, name),
                                          &self->sharing->settings, on_setting_changed, self);
    gtk_list_box_append(list, row);
    return VEIL_SETTING_ROW(row);
}

/* ---- Methods ---- */

static void on_method_toggled(VeilSharePrivacy *self, GtkCheckButton *check)
{
    if (gtk_check_button_get_active(check))
        self->sharing->settings.method =
            veil_method_index(g_object_get_data(G_OBJECT(check), "method"));
}

static GtkWidget *offer_method(VeilSharePrivacy *self, const VeilMethod *method, GtkWidget *group)
{
    g_autofree char *name = g_strconcat("method-", method->name, NULL);
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "name", name, "valign", GTK_ALIGN_CENTER,
                                    "group", group, NULL);
    g_object_set_data(G_OBJECT(check), "method", (gpointer)method);
    g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_method_toggled), self);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(check), group == NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(method->title), -1);
    /* Translators: a method's title, and its short name. */
    g_autofree char *title = g_markup_printf_escaped(_("%s (%s)"), _(method->title), method->name);
    g_autofree char *summary = g_markup_escape_text(_(method->summary), -1);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", summary,
                                     "focusable", FALSE, NULL);
    adw_action_row_add_prefix(row, check);
    adw_action_row_set_activatable_widget(row, check);
    gtk_list_box_append(self->methods, GTK_WIDGET(row));
    return check;
}

static void excuse_method(VeilSharePrivacy *self, const VeilMethod *method)
{
    static const char *const reasons[] = {
        [VEIL_UNIT_PATIENT] = N_("It needs your patients’ records to predict."),
        [VEIL_UNIT_NODE] = N_("Its ε does not cover linking the patients into a graph."),
        [VEIL_UNIT_EDGE] = N_("Its ε protects links, and not patients’ records."),
    };
    /* Translators: a method's short name, and a sentence about it. */
    g_autofree char *text = g_strdup_printf(_("%s: %s"), method->name, _(reasons[method->unit]));
    gtk_box_append(self->others, veil_label_new_wrapped(text, "caption"));
}

/* ---- The step ---- */

static void leave(GtkWidget *step)
{
    VeilSharePrivacy *self = VEIL_SHARE_PRIVACY(step);
    if (!veil_setting_row_is_valid(self->epsilon) || isnan(self->sharing->settings.epsilon))
        gtk_widget_child_focus(GTK_WIDGET(self->epsilon), GTK_DIR_TAB_FORWARD);
    else if (!veil_setting_row_is_valid(self->delta))
        gtk_widget_child_focus(GTK_WIDGET(self->delta), GTK_DIR_TAB_FORWARD);
    else
        veil_sharing_advance(self->sharing);
}

static void veil_share_privacy_class_init(VeilSharePrivacyClass *class)
{
    veil_class_set_template(class, "share-privacy");
    veil_class_bind(class, VeilSharePrivacy, methods);
    veil_class_bind(class, VeilSharePrivacy, others);
    veil_class_bind(class, VeilSharePrivacy, levels);
    veil_class_bind(class, VeilSharePrivacy, details);
    veil_class_bind(class, VeilSharePrivacy, tolerated);
    veil_class_bind(class, VeilSharePrivacy, false_alarms);
    veil_class_bind(class, VeilSharePrivacy, meaning);
    veil_class_bind_callback(class, on_tolerated);
    veil_class_bind_callback(class, on_false_alarms);
}

static void veil_share_privacy_init(VeilSharePrivacy *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *create(VeilSharing *sharing)
{
    VeilSharePrivacy *self = g_object_new(VEIL_TYPE_SHARE_PRIVACY, NULL);
    self->sharing = sharing;
    sharing->settings.epsilon = FIRST_EPSILON;
    const VeilMethod *usual = veil_method_at(sharing->settings.method);
    GtkWidget *group = offer_method(self, usual, NULL);
    for (guint i = 0; veil_method_at(i) != NULL; i++) {
        if (!veil_method_at(i)->can_be_released)
            excuse_method(self, veil_method_at(i));
        else if (veil_method_at(i) != usual)
            offer_method(self, veil_method_at(i), group);
    }
    self->epsilon = add_setting(self, self->levels, "epsilon");
    veil_setting_row_set_placeholder(self->epsilon, "");
    self->delta = add_setting(self, self->details, "delta");
    on_false_alarms(self);
    return GTK_WIDGET(self);
}

const VeilShareStep veil_privacy_step = {"privacy", N_("Privacy"), N_("_Rehearse"),
                                         create,    NULL,          leave};
