/* A step of sharing: privacy as an epsilon or as an attack's odds, and how two parts divide it. */
#include "app/share/account-view.h"
#include "app/share/sharing.h"
#include "app/widgets/figure-view.h"
#include "app/widgets/setting-row.h"
#include "app/widgets/template.h"
#include "attacks/odds.h"
#include "base/i18n.h"
#include "release/odds-figure.h"

#include <math.h>

#define VEIL_TYPE_SHARE_PRIVACY (veil_share_privacy_get_type())
G_DECLARE_FINAL_TYPE(VeilSharePrivacy, veil_share_privacy, VEIL, SHARE_PRIVACY, AdwBin)

/* In the order of the template's list. */
static const double false_alarm_rates[] = {0.001, VEIL_USUAL_FALSE_ALARMS, 0.05, 0.1};

struct _VeilSharePrivacy {
    AdwBin parent;
    GtkListBox *levels;
    GtkListBox *details;
    GtkSpinButton *tolerated;
    GtkDropDown *false_alarms;
    GtkLabel *meaning;
    VeilFigureView *caught;
    GtkWidget *split_box;
    GtkRange *split;
    GtkLabel *model_part;
    GtkLabel *stand_in_part;
    GtkLabel *together;
    GtkLabel *advice;

    VeilSharing *sharing;
    VeilSettingRow *epsilon;
    VeilSettingRow *delta;
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(VeilSharePrivacy, veil_share_privacy, ADW_TYPE_BIN)

/* ---- The parts ---- */

static void show_part(GtkLabel *label, const char *title, VeilCost cost)
{
    g_autofree char *epsilon = veil_describe_spending(cost.epsilon);
    g_autofree char *text = g_strdup_printf(_("%s: %s"), title, epsilon);
    gtk_label_set_text(label, text);
}

static void show_parts(VeilSharePrivacy *self)
{
    VeilSharing *sharing = self->sharing;
    g_autoptr(GError) error = NULL;
    const gboolean is_split =
        !isnan(sharing->settings.epsilon) && veil_sharing_split(sharing, &error);
    veil_dialog_frame_show_problem(sharing->frame, error != NULL ? error->message : NULL);
    veil_sharing_allow_leaving(sharing, self, error == NULL);
    gtk_widget_set_visible(self->split_box, is_split && sharing->parts == VEIL_SHARE_BOTH);
    gtk_widget_set_visible(GTK_WIDGET(self->advice),
                           is_split && sharing->parts != VEIL_SHARE_MODEL);
    if (!is_split)
        return;
    show_part(self->model_part, _("Model"), sharing->model_cost);
    show_part(self->stand_in_part, _("Stand-in"), sharing->stand_in_cost);
    g_autofree char *whole = veil_describe_spending(sharing->settings.epsilon);
    /* Translators: such as "ε = 5". */
    g_autofree char *together = g_strdup_printf(
        _("Together they cost %s. That is less than their sum, since each has its own noise."),
        whole);
    gtk_label_set_text(self->together, together);
    veil_sharing_advise(sharing, self->advice);
}

static void on_split(VeilSharePrivacy *self)
{
    self->sharing->stand_in_share = 1 - round(gtk_range_get_value(self->split)) / 100;
    show_parts(self);
}

/* ---- Epsilon and odds ---- */

static void show_odds(VeilSharePrivacy *self)
{
    const VeilReleaseSettings *settings = &self->sharing->settings;
    const double false_alarms = self->sharing->false_alarms;
    show_parts(self);
    if (isnan(settings->epsilon)) {
        veil_figure_view_set_figure(self->caught, NULL);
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
    g_autoptr(VeilFigure) figure =
        veil_odds_attack_figure_new(settings->epsilon, settings->delta, false_alarms);
    veil_figure_view_set_figure(self->caught, figure);
}

static void on_setting_changed(G_GNUC_UNUSED const VeilSetting *setting, gpointer self)
{
    if (gtk_widget_get_mapped(self))
        show_odds(self);
}

static void on_tolerated(VeilSharePrivacy *self)
{
    if (self->is_showing || !gtk_widget_get_mapped(GTK_WIDGET(self)))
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

/* ---- The step ---- */

static void enter(GtkWidget *step)
{
    VeilSharePrivacy *self = VEIL_SHARE_PRIVACY(step);
    veil_setting_row_refresh(self->epsilon);
    show_odds(self);
}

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
    g_type_ensure(VEIL_TYPE_FIGURE_VIEW);
    veil_class_set_template(class, "share-privacy");
    veil_class_bind(class, VeilSharePrivacy, levels);
    veil_class_bind(class, VeilSharePrivacy, details);
    veil_class_bind(class, VeilSharePrivacy, tolerated);
    veil_class_bind(class, VeilSharePrivacy, false_alarms);
    veil_class_bind(class, VeilSharePrivacy, meaning);
    veil_class_bind(class, VeilSharePrivacy, caught);
    veil_class_bind(class, VeilSharePrivacy, split_box);
    veil_class_bind(class, VeilSharePrivacy, split);
    veil_class_bind(class, VeilSharePrivacy, model_part);
    veil_class_bind(class, VeilSharePrivacy, stand_in_part);
    veil_class_bind(class, VeilSharePrivacy, together);
    veil_class_bind(class, VeilSharePrivacy, advice);
    veil_class_bind_callback(class, on_split);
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
    self->epsilon = add_setting(self, self->levels, "epsilon");
    veil_setting_row_set_placeholder(self->epsilon, "");
    self->delta = add_setting(self, self->details, "delta");
    return GTK_WIDGET(self);
}

const VeilSharePage veil_privacy_page = {create, enter, leave};
