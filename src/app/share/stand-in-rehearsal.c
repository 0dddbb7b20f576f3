/* A step of sharing: the stand-in's rehearsal, and whether the cohort is large enough for one. */
#include "app/share/caution-list.h"
#include "app/share/sharing.h"
#include "app/widgets/template.h"

#define VEIL_TYPE_STAND_IN_REHEARSAL_PAGE (veil_stand_in_rehearsal_page_get_type())
G_DECLARE_FINAL_TYPE(VeilStandInRehearsalPage, veil_stand_in_rehearsal_page, VEIL,
                     STAND_IN_REHEARSAL_PAGE, AdwBin)

struct _VeilStandInRehearsalPage {
    AdwBin parent;
    GtkLabel *advice;
    VeilCautionList *cautions;

    VeilSharing *sharing;
};

G_DEFINE_FINAL_TYPE(VeilStandInRehearsalPage, veil_stand_in_rehearsal_page, ADW_TYPE_BIN)

static void enter(GtkWidget *page)
{
    VeilStandInRehearsalPage *self = VEIL_STAND_IN_REHEARSAL_PAGE(page);
    const VeilSharing *sharing = self->sharing;
    veil_sharing_advise(sharing, self->advice);
    /* With both, the model's page has just shown them. */
    veil_caution_list_show(self->cautions,
                           sharing->parts == VEIL_SHARE_BOTH ? NULL : sharing->intake, NULL);
}

static void leave(GtkWidget *page)
{
    veil_sharing_advance(VEIL_STAND_IN_REHEARSAL_PAGE(page)->sharing);
}

static void veil_stand_in_rehearsal_page_class_init(VeilStandInRehearsalPageClass *class)
{
    g_type_ensure(VEIL_TYPE_CAUTION_LIST);
    veil_class_set_template(class, "stand-in-rehearsal");
    veil_class_bind(class, VeilStandInRehearsalPage, advice);
    veil_class_bind(class, VeilStandInRehearsalPage, cautions);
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
