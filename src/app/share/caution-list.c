#include "app/share/caution-list.h"

#include "app/frame/wording.h"
#include "app/widgets/template.h"
#include "base/i18n.h"

enum {
    MAX_OPEN_CAUTIONS = 2,
    MAX_CAUTIONS = 40
};

struct _VeilCautionList {
    AdwBin parent;
    GtkLabel *first;
    GtkExpander *more;
    GtkLabel *rest;
};

G_DEFINE_FINAL_TYPE(VeilCautionList, veil_caution_list, ADW_TYPE_BIN)

/* No cell is quoted, since it would suggest a range. */
static void add_warnings(GPtrArray *lines, const VeilIntake *intake)
{
    for (char **warning = intake->warnings; *warning != NULL; warning++)
        g_ptr_array_add(lines, veil_reword_for_window(*warning));
    const GArray *misfits = intake->misfits->list;
    for (guint i = 0; i < misfits->len; i++) {
        g_autofree char *text = veil_misfit_describe(&g_array_index(misfits, VeilMisfit, i), FALSE);
        g_ptr_array_add(lines, veil_reword_for_window(text));
    }
}

static void show_lines(GtkLabel *label, const GPtrArray *lines, guint first, guint end)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = first; i < MIN(end, lines->len); i++)
        g_string_append_printf(text, "%s%s", i > first ? "\n" : "",
                               i < MAX_CAUTIONS ? (const char *)lines->pdata[i] : "…");
    gtk_label_set_text(label, text->str);
}

void veil_caution_list_show(VeilCautionList *self, const VeilIntake *intake,
                            const VeilGuarantee *guarantee)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    if (intake != NULL)
        add_warnings(lines, intake);
    g_auto(GStrv) caveats = guarantee != NULL ? veil_guarantee_describe_caveats(guarantee) : NULL;
    for (guint i = 0; caveats != NULL && caveats[i] != NULL; i++)
        g_ptr_array_add(lines, g_strdup(caveats[i]));

    const guint folded = lines->len - MIN(lines->len, MAX_OPEN_CAUTIONS);
    g_autofree char *more =
        g_strdup_printf(ngettext("%u more warning", "%u more warnings", folded), folded);
    show_lines(self->first, lines, 0, MAX_OPEN_CAUTIONS);
    show_lines(self->rest, lines, MAX_OPEN_CAUTIONS, MAX_CAUTIONS + 1);
    gtk_expander_set_label(self->more, more);
    gtk_widget_set_visible(GTK_WIDGET(self->more), folded > 0);
    gtk_widget_set_visible(GTK_WIDGET(self), lines->len > 0);
}

static void veil_caution_list_class_init(VeilCautionListClass *class)
{
    veil_class_set_template(class, "caution-list");
    veil_class_bind(class, VeilCautionList, first);
    veil_class_bind(class, VeilCautionList, more);
    veil_class_bind(class, VeilCautionList, rest);
}

static void veil_caution_list_init(VeilCautionList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
