/* The last step of sharing, for a stand-in. All that it shows comes from the stand-in alone.
 *
 * Actions: "result.stand-in" and "result.graph" take a path, or "" to ask for one; "result.open"
 * opens the saved file as a cohort; "result.report". */
#include "app/frame/file-chooser.h"
#include "app/share/result-files.h"
#include "app/widgets/guarantee-view.h"
#include "app/widgets/label.h"
#include "app/widgets/template.h"
#include "base/i18n.h"
#include "base/number.h"
#include "import/read.h"

#define VEIL_TYPE_STAND_IN_RESULT (veil_stand_in_result_get_type())
G_DECLARE_FINAL_TYPE(VeilStandInResult, veil_stand_in_result, VEIL, STAND_IN_RESULT, AdwBin)

enum {
    SHOWN_ROWS = 30,
    SHOWN_COLUMNS = 40
};

struct _VeilStandInResult {
    AdwBin parent;
    GtkLabel *headline;
    GtkLabel *card_note;
    VeilGuaranteeView *card;
    GtkLabel *advice;
    GtkLabel *size;
    GtkScrolledWindow *rows;

    VeilSharing *sharing;
};

G_DEFINE_FINAL_TYPE(VeilStandInResult, veil_stand_in_result, ADW_TYPE_BIN)

/* ---- What is shown ---- */

/* The header and the first rows, since the whole table may be too long to read here. */
static GBytes *cut_short(GBytes *csv)
{
    gsize size = 0;
    const char *text = g_bytes_get_data(csv, &size);
    gboolean is_quoted = FALSE;
    gsize end = 0;
    for (guint lines = 0; end < size && lines <= SHOWN_ROWS; end++) {
        is_quoted ^= text[end] == '"';
        lines += text[end] == '\n' && !is_quoted;
    }
    return g_bytes_new_from_bytes(csv, 0, end);
}

static void put_column(GtkGrid *grid, const VeilTable *table, guint32 column, gboolean is_number)
{
    gtk_grid_attach(grid, veil_label_new_line(table->columns[column].name, "heading", 18),
                    (int)column, 0, 1, 1);
    for (guint32 row = 0; row < table->row_count; row++) {
        const char *cell = veil_table_cell(table, row, column);
        const VeilNumberText number = veil_number_show(g_ascii_strtod(cell, NULL), 15);
        gtk_grid_attach(
            grid,
            veil_label_new_line(is_number && *cell != '\0' ? number.text : cell, "numeric", 18),
            (int)column, (int)row + 1, 1, 1);
    }
}

static GtkWidget *tabulate(const VeilReleasedStandIn *stand_in)
{
    const VeilStandInCard *card = stand_in->card;
    g_autoptr(GBytes) start = cut_short(stand_in->csv);
    g_autoptr(VeilTable) table = veil_table_read_bytes(start, "stand-in.csv", NULL, NULL, NULL);
    const guint count = table != NULL ? MIN(table->column_count, g_strv_length(card->columns)) : 0;
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 18, "row-spacing", 6, NULL);
    for (guint32 column = 0; column < MIN(count, SHOWN_COLUMNS); column++)
        put_column(grid, table, column,
                   !g_strv_contains((const char *const *)card->categories, card->columns[column]));
    return GTK_WIDGET(grid);
}

static void enter(GtkWidget *page)
{
    VeilStandInResult *self = VEIL_STAND_IN_RESULT(page);
    const VeilDelivery *delivery = self->sharing->delivery;
    const VeilStandInCard *card = delivery->shared.stand_in->card;
    veil_result_show_files(self->sharing, VEIL_SHARE_STAND_IN, self->headline, self->card_note);
    gtk_widget_action_set_enabled(page, "result.open", delivery->stand_in.path != NULL);

    g_autofree char *own = veil_stand_in_card_describe_promise(card);
    g_autofree char *total = veil_delivery_describe_total(delivery);
    g_autofree char *promise = g_strjoin("\n", own, total, NULL);
    veil_guarantee_view_show(self->card, _("Privacy card"), &card->guarantee);
    veil_guarantee_view_set_promise(self->card, promise);

    g_autofree char *advice = g_strjoinv(" ", card->advice);
    g_autofree char *size = g_strdup_printf(
        ngettext("%s made-up patient", "The first of %s made-up patients", card->rows),
        veil_number_show_count(card->rows).text);
    gtk_label_set_text(self->advice, advice);
    gtk_label_set_text(self->size, size);
    gtk_scrolled_window_set_child(self->rows, tabulate(delivery->shared.stand_in));
    /* Or the cells would be squeezed to their ellipses. */
    gtk_scrollable_set_hscroll_policy(GTK_SCROLLABLE(gtk_scrolled_window_get_child(self->rows)),
                                      GTK_SCROLL_NATURAL);
}

/* ---- Actions ---- */

static void save_table(GtkWidget *widget, const char *path)
{
    if (*path == '\0')
        veil_choose_destination(widget, _("stand-in"), ".csv", save_table);
    else
        veil_result_save_again(VEIL_STAND_IN_RESULT(widget)->sharing, VEIL_SHARE_STAND_IN, path);
}

static void save_graph(GtkWidget *widget, const char *path)
{
    if (*path == '\0')
        veil_choose_destination(widget, _("stand-in"), ".graphml", save_graph);
    else
        veil_result_save_graph(VEIL_STAND_IN_RESULT(widget)->sharing, path);
}

static void act(GtkWidget *widget, const char *action, GVariant *path)
{
    VeilSharing *sharing = VEIL_STAND_IN_RESULT(widget)->sharing;
    if (g_str_equal(action, "result.report"))
        veil_result_ask_for_report(sharing);
    else if (g_str_equal(action, "result.open"))
        gtk_widget_activate_action(widget, "win.open-path", "^ay",
                                   sharing->delivery->stand_in.path);
    else if (g_str_equal(action, "result.graph"))
        save_graph(widget, g_variant_get_string(path, NULL));
    else
        save_table(widget, g_variant_get_string(path, NULL));
}

/* ---- The page ---- */

static void leave(GtkWidget *page)
{
    veil_sharing_advance(VEIL_STAND_IN_RESULT(page)->sharing);
}

static void veil_stand_in_result_class_init(VeilStandInResultClass *class)
{
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.stand-in", "s", act);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.graph", "s", act);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.open", NULL, act);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "result.report", NULL, act);
    g_type_ensure(VEIL_TYPE_GUARANTEE_VIEW);
    veil_class_set_template(class, "stand-in-result");
    veil_class_bind(class, VeilStandInResult, headline);
    veil_class_bind(class, VeilStandInResult, card_note);
    veil_class_bind(class, VeilStandInResult, card);
    veil_class_bind(class, VeilStandInResult, advice);
    veil_class_bind(class, VeilStandInResult, size);
    veil_class_bind(class, VeilStandInResult, rows);
}

static void veil_stand_in_result_init(VeilStandInResult *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *create(VeilSharing *sharing)
{
    VeilStandInResult *self = g_object_new(VEIL_TYPE_STAND_IN_RESULT, NULL);
    self->sharing = sharing;
    return GTK_WIDGET(self);
}

const VeilSharePage veil_stand_in_result_page = {create, enter, leave};
