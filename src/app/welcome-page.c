#include "app/welcome-page.h"

#include "app/lesson/lesson-list.h"
#include "app/project/earlier-work.h"
#include "app/widgets/label.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "cohort/samples.h"
#include "cohort/synthetic.h"

struct _VeilWelcomePage {
    AdwBin parent;
    GtkBox *samples;
    GtkGrid *lessons;
};

G_DEFINE_FINAL_TYPE(VeilWelcomePage, veil_welcome_page, ADW_TYPE_BIN)

static GtkWidget *new_sample_button(const VeilSample *sample)
{
    GtkBox *words = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 6));
    gtk_widget_set_hexpand(GTK_WIDGET(words), TRUE);
    gtk_box_append(words, veil_label_new_wrapped(_(sample->title), "title-4"));
    gtk_box_append(words, veil_label_new_wrapped(_(sample->description), "body"));
    if (sample->credit != NULL) {
        g_autofree char *credit = g_strdup_printf("%s · %s", sample->credit, sample->licence);
        gtk_box_append(words, veil_label_new_wrapped(credit, "caption dim-label"));
    }

    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
    gtk_box_append(content, GTK_WIDGET(words));
    gtk_box_append(content,
                   g_object_new(GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic", "accessible-role",
                                GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));

    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "child", content, "name", sample->source, NULL);
    gtk_widget_add_css_class(button, "card");
    gtk_widget_add_css_class(button, "sample");
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", sample->source);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.open-source");
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(sample->title), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   _(sample->description), -1);
    return button;
}

static void veil_welcome_page_class_init(VeilWelcomePageClass *class)
{
    g_type_ensure(VEIL_TYPE_EARLIER_WORK);
    veil_class_set_template(class, "welcome-page");
    veil_class_bind(class, VeilWelcomePage, samples);
    veil_class_bind(class, VeilWelcomePage, lessons);
}

static void veil_welcome_page_init(VeilWelcomePage *self)
{
    static const VeilSample synthetic = {
        .source = VEIL_SYNTHETIC_SOURCE,
        .title = N_("Synthetic cohort"),
        .description = N_("Made-up patients, linked mostly to others with the same outcome."),
    };
    gtk_widget_init_template(GTK_WIDGET(self));
    for (guint i = 0; veil_sample_get(i) != NULL; i++)
        gtk_box_append(self->samples, new_sample_button(veil_sample_get(i)));
    gtk_box_append(self->samples, new_sample_button(&synthetic));
    veil_lesson_list_fill(self->lessons);
}
