#include "app/cohort/cohort-summary.h"

#include "app/widgets/label.h"
#include "base/i18n.h"
#include "base/number.h"
#include "cohort/samples.h"
#include "cohort/similarity.h"
#include "graph/homophily.h"

#include <math.h>

#define VALUE_CHARACTERS 16

GtkBox *veil_facts_new(void)
{
    GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_widget_set_css_classes(card, (const char *[]){"card", "facts", NULL});
    return GTK_BOX(card);
}

static GtkWidget *new_line(const char *title, const char *style, GtkWidget *value)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *name = veil_label_new_wrapped(title, style);
    gtk_widget_set_hexpand(name, TRUE);
    gtk_box_append(GTK_BOX(line), name);
    gtk_box_append(GTK_BOX(line), value);
    return line;
}

void veil_facts_add_widget(GtkBox *card, const char *title, GtkWidget *value)
{
    gtk_box_append(card, new_line(title, "dim-label", value));
}

void veil_facts_add(GtkBox *card, const char *title, const char *value)
{
    GtkWidget *label = veil_label_new_line(value, "numeric", VALUE_CHARACTERS);
    if (g_utf8_strlen(value, -1) > VALUE_CHARACTERS)
        gtk_widget_set_tooltip_text(label, gtk_label_get_text(GTK_LABEL(label)));
    veil_facts_add_widget(card, title, label);
}

static void add_share(GtkBox *card, const char *title, double share, gboolean is_measured)
{
    const char *style = is_measured ? "numeric heading" : "numeric dim-label";
    GtkWidget *value = veil_label_new_line(veil_number_show_percent(share, 1).text, style, -1);
    gtk_label_set_ellipsize(GTK_LABEL(value), PANGO_ELLIPSIZE_NONE);
    GtkWidget *bar = g_object_new(GTK_TYPE_LEVEL_BAR, "value", isnan(share) ? 0.0 : share, NULL);
    gtk_widget_add_css_class(bar, is_measured ? "measured" : "chance");
    gtk_accessible_update_property(GTK_ACCESSIBLE(bar), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    gtk_box_append(card, new_line(title, "", value));
    gtk_box_append(card, bar);
}

static GtkWidget *new_homophily(const VeilCohort *cohort)
{
    GtkBox *card = veil_facts_new();
    gtk_widget_set_margin_bottom(GTK_WIDGET(card), 8);
    gtk_widget_set_tooltip_text(
        GTK_WIDGET(card), _("How often a patient’s neighbours have the same outcome as the "
                            "patient, and how often they would if the outcomes were shuffled"));
    add_share(card, _("Same outcome (homophily)"), cohort->homophily, TRUE);
    add_share(card, _("By chance"), veil_homophily_by_chance(cohort->labels, cohort->patient_count),
              FALSE);
    return GTK_WIDGET(card);
}

static GtkWidget *new_facts(const VeilCohort *cohort)
{
    GtkBox *card = veil_facts_new();
    veil_facts_add(card, cohort->has_repeated_patients ? _("Rows") : _("Patients"),
                   veil_number_show_count(cohort->patient_count).text);
    if (cohort->table != NULL) {
        g_autoptr(GArray) compared = veil_cohort_list_similar_columns(cohort, NULL);
        g_autofree char *columns =
            /* Translators: such as "30 of 32" columns. */
            g_strdup_printf(_("%s of %s"), veil_number_show_count(compared->len).text,
                            veil_number_show_count(cohort->table->column_count).text);
        veil_facts_add(card,
                       veil_cohort_has_supplied_links(cohort) ? _("Columns used")
                                                              : _("Columns compared"),
                       columns);
        veil_facts_add(card, _("Outcome"), cohort->table->columns[cohort->outcome_column].name);
    }
    veil_facts_add(card, _("Classes"), veil_number_show_count(cohort->class_count).text);
    return GTK_WIDGET(card);
}

static GtkWidget *new_warning(const char *text)
{
    GtkBox *line = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
    GtkWidget *icon = gtk_image_new_from_icon_name("dialog-warning-symbolic");
    gtk_accessible_update_property(GTK_ACCESSIBLE(icon), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Warning"), -1);
    gtk_widget_add_css_class(icon, "warning");
    gtk_widget_set_valign(icon, GTK_ALIGN_START);
    gtk_box_append(line, icon);
    gtk_box_append(line, veil_label_new_wrapped(text, "caption"));
    return GTK_WIDGET(line);
}

GtkWidget *veil_cohort_summary_new(const VeilCohort *cohort)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 10));
    gtk_box_append(box, new_homophily(cohort));
    gtk_box_append(box, veil_label_new_wrapped(cohort->name, "heading"));
    gtk_box_append(box, new_facts(cohort));
    for (GStrv warning = cohort->warnings; warning != NULL && *warning != NULL; warning++)
        gtk_box_append(box, new_warning(*warning));

    const VeilSample *sample =
        cohort->table != NULL ? veil_sample_find(cohort->table->source) : NULL;
    if (sample != NULL) {
        g_autofree char *licence = g_strdup_printf(_("Licence: %s"), sample->licence);
        g_autofree char *credit = g_strjoin("\n", sample->credit, licence, NULL);
        gtk_box_append(box, veil_label_new_wrapped(credit, "caption dim-label"));
    }
    return GTK_WIDGET(box);
}
