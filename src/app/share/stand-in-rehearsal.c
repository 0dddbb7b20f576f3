/* A step of sharing: the stand-in's rehearsal, and whether the cohort is large enough for one. */
#include "app/share/caution-list.h"
#include "app/share/sharing.h"
#include "app/widgets/stand-in-view.h"
#include "app/widgets/template.h"
#include "base/i18n.h"

#define VEIL_TYPE_STAND_IN_REHEARSAL_PAGE (veil_stand_in_rehearsal_page_get_type())
G_DECLARE_FINAL_TYPE(VeilStandInRehearsalPage, veil_stand_in_rehearsal_page, VEIL,
                     STAND_IN_REHEARSAL_PAGE, AdwBin)

struct _VeilStandInRehearsalPage {
    AdwBin parent;
    GtkLabel *advice;
    VeilCautionList *cautions;
    VeilStandInView *view;

    VeilSharing *sharing;
    VeilIntake *intake; /* these two are what the view was last asked for */
    VeilCost cost;
};

G_DEFINE_FINAL_TYPE(VeilStandInRehearsalPage, veil_stand_in_rehearsal_page, ADW_TYPE_BIN)

static void enter(GtkWidget *page)
{
    VeilStandInRehearsalPage *self = VEIL_STAND_IN_REHEARSAL_PAGE(page);
    const VeilSharing *sharing = self->sharing;
    const VeilStandInRehearsalSettings settings = {.epsilon = sharing->stand_in_cost.epsilon,
                                                   .delta = sharing->stand_in_cost.delta};
    /* Cleared first, so that the pictures of earlier choices are never shown beside the advice. */
    if (self->intake != sharing->intake || self->cost.epsilon != settings.epsilon ||
        self->cost.delta != settings.delta) {
        g_clear_pointer(&self->intake, veil_intake_unref);
        self->intake = veil_intake_ref(sharing->intake);
        self->cost = sharing->stand_in_cost;
        veil_stand_in_view_show_message(self->view, _("Rehearsing…"));
        veil_stand_in_view_rehearse(self->view, self->intake->rows, &settings);
    }
    veil_sharing_advise(sharing, self->advice);
    /* With both, the model's page has just shown them. */
    veil_caution_list_show(self->cautions,
                           sharing->parts == VEIL_SHARE_BOTH ? NULL : sharing->intake, NULL);
}

static void leave(GtkWidget *page)
{
    veil_sharing_advance(VEIL_STAND_IN_REHEARSAL_PAGE(page)->sharing);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&VEIL_STAND_IN_REHEARSAL_PAGE(object)->intake, veil_intake_unref);
    G_OBJECT_CLASS(veil_stand_in_rehearsal_page_parent_class)->finalize(object);
}

static void veil_stand_in_rehearsal_page_class_init(VeilStandInRehearsalPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(VEIL_TYPE_CAUTION_LIST);
    g_type_ensure(VEIL_TYPE_STAND_IN_VIEW);
    veil_class_set_template(class, "stand-in-rehearsal");
    veil_class_bind(class, VeilStandInRehearsalPage, advice);
    veil_class_bind(class, VeilStandInRehearsalPage, cautions);
    veil_class_bind(class, VeilStandInRehearsalPage, view);
}

static void veil_stand_in_rehearsal_page_init(VeilStandInRehearsalPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *create(VeilSharing *sharing)
{
    VeilStandInRehearsalPage *self = g_object_new(VEIL_TYPE_STAND_IN_REHEARSAL_PAGE, NULL);
    self->sharing = sharing;
    return GTK_WIDGET(self);
}

const VeilSharePage veil_stand_in_rehearsal_page = {create, enter, leave};
