#include "app/widgets/guarantee-view.h"

#include "app/widgets/template.h"
#include "base/i18n.h"

#include <math.h>

struct _VeilGuaranteeView {
    AdwBin parent;
    GtkLabel *subject;
    GtkLabel *caveats;
    GtkLabel *promise;
    GtkWidget *aspects;
    GtkBox *covered;
    GtkBox *not_covered;
};

G_DEFINE_FINAL_TYPE(VeilGuaranteeView, veil_guarantee_view, ADW_TYPE_BIN)

/* Takes `text`. The same text again would still cost a new layout. */
static void fill(GtkLabel *label, char *text)
{
    g_autoptr(GString) unbroken = g_string_new(text);
    g_string_replace(unbroken, " = ", "\u00a0=\u00a0", 0);
    if (!g_str_equal(unbroken->str, gtk_label_get_text(label)))
        gtk_label_set_text(label, unbroken->str);
    gtk_widget_set_visible(GTK_WIDGET(label), text[0] != '\0');
    g_free(text);
}

/* The bullet is a label of its own, so that wrapped lines start under the text. */
static GtkWidget *append_item(GtkBox *list)
{
    GtkWidget *item = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    gtk_box_append(GTK_BOX(item),
                   g_object_new(GTK_TYPE_LABEL, "label", "•", "valign", GTK_ALIGN_START,
                                "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
    gtk_box_append(GTK_BOX(item), g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "xalign", 0.0, NULL));
    gtk_box_append(list, item);
    return item;
}

static void list_aspects(GtkBox *list, guint32 aspects)
{
    GtkWidget *item = gtk_widget_get_first_child(GTK_WIDGET(list));
    for (int aspect = 0; aspect < VEIL_ASPECT_COUNT; aspect++) {
        if (!(aspects & 1U << aspect))
            continue;
        if (item == NULL)
            item = append_item(list);
        fill(GTK_LABEL(gtk_widget_get_last_child(item)), veil_aspects_describe(1U << aspect));
        item = gtk_widget_get_next_sibling(item);
    }
    while (item != NULL) {
        GtkWidget *spare = item;
        item = gtk_widget_get_next_sibling(item);
        gtk_box_remove(list, spare);
    }
}

void veil_guarantee_view_show(VeilGuaranteeView *self, const char *subject,
                              const VeilGuarantee *guarantee)
{
    fill(self->subject, g_strdup(subject));
    const gboolean protects = guarantee != NULL && isfinite(guarantee->epsilon);
    gtk_widget_set_visible(self->aspects, protects);
    gtk_widget_set_visible(GTK_WIDGET(self->caveats), protects);
    fill(self->promise, guarantee != NULL
                            ? veil_guarantee_describe_promise(guarantee)
                            : g_strdup(_("What ε protects is shown here once there is a result.")));
    if (!protects)
        return;
    g_auto(GStrv) caveats = veil_guarantee_describe_caveats(guarantee);
    fill(self->caveats, g_strjoinv("\n\n", caveats));
    list_aspects(self->covered, guarantee->covers);
    list_aspects(self->not_covered, guarantee->not_covered);
}

void veil_guarantee_view_set_promise(VeilGuaranteeView *self, const char *promise)
{
    fill(self->promise, g_strdup(promise));
}

static void veil_guarantee_view_class_init(VeilGuaranteeViewClass *class)
{
    veil_class_set_template(class, "guarantee-view");
    veil_class_bind(class, VeilGuaranteeView, subject);
    veil_class_bind(class, VeilGuaranteeView, caveats);
    veil_class_bind(class, VeilGuaranteeView, promise);
    veil_class_bind(class, VeilGuaranteeView, aspects);
    veil_class_bind(class, VeilGuaranteeView, covered);
    veil_class_bind(class, VeilGuaranteeView, not_covered);
}

static void veil_guarantee_view_init(VeilGuaranteeView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
