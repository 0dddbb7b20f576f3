/* The pieces that pages share: setting rows, the job bar and the export button. */
#include "app/driver.h"

#include "app/frame/export-button.h"
#include "app/frame/page-frame.h"
#include "app/widgets/setting-row.h"

typedef struct {
    gboolean flag;
    guint count;
    guint shape;
    VeilNumberList shapes;
    VeilNumberList epsilons;
} Values;

static const char *name_shape(guint index)
{
    static const char *const names[] = {"ring", "star", NULL};
    return names[MIN(index, 2)];
}

#define SETTING(field, kind, ...)                                                                  \
    {                                                                                              \
        .name = #field, .type = VEIL_SETTING_##kind, .offset = offsetof(Values, field),            \
        __VA_ARGS__                                                                                \
    }

static const VeilSetting settings[] = {
    SETTING(flag, FLAG, .title = "Flag"),
    SETTING(count, COUNT, .title = "Count", .fallback = "5", .min = 1, .max = 9),
    SETTING(shape, CHOICE, .title = "Shape", .choice = name_shape),
    SETTING(shapes, CHOICE_LIST, .title = "Shapes", .fallback = "ring", .choice = name_shape),
    SETTING(epsilons, NUMBER_LIST, .title = "Epsilons", .fallback = "0.5,1", .max = 100,
            .flags = VEIL_SETTING_ABOVE_MIN | VEIL_SETTING_INFINITE),
    {0},
};

/* A page made of the pieces, in the real window. */
typedef struct {
    GtkWidget *window;
    GtkWidget *frame;
    GtkWidget *export;
    Values values;
    guint change_count;
    VeilJobState state;
} Page;

static void count_change(G_GNUC_UNUSED const VeilSetting *setting, gpointer page)
{
    ((Page *)page)->change_count++;
}

static gboolean work_until_stopped(VeilJob *job, G_GNUC_UNUSED gpointer data, GError **error)
{
    veil_job_begin_stage(job, "Counting sheep", 1);
    while (veil_job_check(job, error))
        g_usleep(1000);
    return FALSE;
}

static void note_state(G_GNUC_UNUSED VeilJob *job, const VeilJobStatus *status, gpointer page)
{
    ((Page *)page)->state = status->state;
}

static void on_run(VeilJobBar *bar, Page *page)
{
    veil_job_bar_start(bar, work_until_stopped, NULL, NULL, note_state, page);
}

static char *copy_text(gconstpointer text)
{
    return g_strdup(text);
}

static VeilFigure *make_figure(G_GNUC_UNUSED gpointer page)
{
    static const VeilFigureKind kind = {.to_csv = copy_text, .free = g_free};
    return veil_figure_new(&kind, g_strdup("x,y\n1,2\n"));
}

static char *make_command(G_GNUC_UNUSED gpointer page)
{
    return g_strdup("graphveil-cli --version");
}

static void open_page(Page *page, G_GNUC_UNUSED gconstpointer unused)
{
    static const VeilExportSource source = {"figure", make_figure, make_command};
    page->window = veil_drive_open_window();
    page->export = g_object_new(VEIL_TYPE_EXPORT_BUTTON, NULL);
    veil_export_button_set_source(VEIL_EXPORT_BUTTON(page->export),
                                  veil_window_get_workspace(VEIL_WINDOW(page->window)), &source,
                                  page);

    GtkWidget *group = adw_preferences_group_new();
    veil_settings_init(settings, &page->values);
    for (const VeilSetting *setting = settings; setting->name != NULL; setting++)
        adw_preferences_group_add(ADW_PREFERENCES_GROUP(group),
                                  veil_setting_row_new(setting, &page->values, count_change, page));

    page->frame =
        g_object_new(VEIL_TYPE_PAGE_FRAME, "settings", group, "tools", page->export, NULL);
    g_signal_connect(veil_page_frame_get_job_bar(VEIL_PAGE_FRAME(page->frame)), "run",
                     G_CALLBACK(on_run), page);
    adw_view_stack_add_named(ADW_VIEW_STACK(veil_drive_find(page->window, "pages")), page->frame,
                             "pieces");
    veil_drive_show_page(page->window, "pieces");
}

static void close_page(Page *page, G_GNUC_UNUSED gconstpointer unused)
{
    veil_drive_close_window(page->window);
}

static void open_page_with_commas(Page *page, gconstpointer unused)
{
    veil_test_enter_comma_locale();
    open_page(page, unused);
}

static void test_rows_store(Page *page, G_GNUC_UNUSED gconstpointer unused)
{
    veil_drive_assert_named(page->frame);
    g_assert_cmpuint(page->change_count, ==, 0);
    gtk_switch_set_active(GTK_SWITCH(veil_drive_find(page->frame, "flag")), TRUE);
    veil_drive_type(page->frame, "count", "7");
    gtk_drop_down_set_selected(GTK_DROP_DOWN(veil_drive_find(page->frame, "shape")), 2);
    veil_drive_click(page->frame, "shapes-star");
    veil_drive_click(page->frame, "shapes-ring");
    veil_drive_click(page->frame, "shapes-star"); /* the last one stays */
    veil_drive_type(page->frame, "epsilons", "2, inf");
    veil_drive_type(page->frame, "epsilons", "2,inf");

    g_autoptr(GString) options = g_string_new(NULL);
    veil_settings_append_options(settings, &page->values, options);
    g_assert_cmpstr(options->str, ==,
                    " --flag --count 7 --shape star --shapes star --epsilons 2,inf");
    g_assert_cmpuint(page->change_count, ==, 6);
}

static void test_rows_refuse(Page *page, G_GNUC_UNUSED gconstpointer unused)
{
    veil_drive_type(page->frame, "epsilons", "1, -3");
    g_assert_true(veil_drive_shows_text(page->frame, "“-3” is not a possible value"));
    g_assert_cmpfloat(page->values.epsilons.values[0], ==, 0.5);
    g_assert_cmpuint(page->change_count, ==, 0);
    veil_drive_screenshot(page->window, "pieces");
    veil_drive_type(page->frame, "epsilons", "1, 3");
    g_assert_false(veil_drive_shows_text(page->frame, "not a possible value"));
}

static void test_rows_follow_locale(Page *page, G_GNUC_UNUSED gconstpointer unused)
{
    GtkEditable *entry = GTK_EDITABLE(veil_drive_find(page->frame, "epsilons"));
    g_assert_cmpstr(gtk_editable_get_text(entry), ==, "0,5; 1");
    veil_drive_type(page->frame, "epsilons", "2,5; 4");
    g_assert_cmpuint(page->values.epsilons.count, ==, 2);
    g_assert_cmpfloat(page->values.epsilons.values[0], ==, 2.5);
    veil_test_leave_comma_locale();
}

/* It ends with a paused job, which closing the window must wind down. */
static void test_job_bar(Page *page, G_GNUC_UNUSED gconstpointer unused)
{
    veil_job_bar_set_out_of_date(veil_page_frame_get_job_bar(VEIL_PAGE_FRAME(page->frame)), TRUE);
    g_assert_true(veil_drive_shows_text(page->frame, "Out of date"));
    g_assert_false(gtk_widget_is_sensitive(veil_drive_find(page->frame, "stop")));

    veil_drive_click(page->frame, "run");
    veil_drive_wait_until(veil_drive_shows_text(page->frame, "Counting sheep"));
    g_assert_false(veil_drive_shows_text(page->frame, "Out of date"));
    g_assert_false(gtk_widget_is_sensitive(veil_drive_find(page->frame, "run")));
    veil_drive_click(page->frame, "pause");
    veil_drive_wait_until(page->state == VEIL_JOB_PAUSED);
    veil_drive_click(page->frame, "pause");
    veil_drive_wait_until(page->state == VEIL_JOB_RUNNING);
    veil_drive_click(page->frame, "stop");
    veil_drive_wait_until(page->state == VEIL_JOB_STOPPED);

    veil_drive_click(page->frame, "run");
    veil_drive_click(page->frame, "pause");
    veil_drive_wait_until(page->state == VEIL_JOB_PAUSED);
}

static void test_export(Page *page, G_GNUC_UNUSED gconstpointer unused)
{
    veil_drive_click(page->export, "export");
    veil_drive_assert_named(page->export);
    gtk_menu_button_popdown(GTK_MENU_BUTTON(veil_drive_find(page->export, "export")));

    g_autofree char *path = veil_test_scratch_path("a <b> & c.csv");
    veil_drive_activate(page->export, "export.save", path);
    veil_drive_wait_until(veil_drive_shows_text(page->window, "Saved “a <b> & c.csv”"));
    g_autofree char *contents = NULL;
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    veil_assert_contains(contents, "x,y\n1,2\n");

    g_autofree char *inside_a_file = g_build_filename(path, "figure.csv", NULL);
    veil_drive_activate(page->export, "export.save", inside_a_file);
    veil_drive_wait_until(veil_drive_get_dialog(page->window) != NULL);
    g_assert_true(veil_drive_shows_text(veil_drive_get_dialog(page->window), "figure.csv"));
}

static void test_copy_command(Page *page, G_GNUC_UNUSED gconstpointer unused)
{
    veil_drive_click(page->export, "copy_command");
    g_auto(GValue) text = G_VALUE_INIT;
    g_value_init(&text, G_TYPE_STRING);
    GdkContentProvider *content = gdk_clipboard_get_content(gtk_widget_get_clipboard(page->window));
    g_assert_true(gdk_content_provider_get_value(content, &text, NULL));
    g_assert_cmpstr(g_value_get_string(&text), ==, "graphveil-cli --version");
}

static void test_unnamed_control_is_caught(void)
{
    GtkWidget *window = veil_drive_open_window();
    GtkWidget *button = gtk_button_new_from_icon_name("edit-cut-symbolic");
    g_assert_null(veil_drive_find_unnamed(window));
    gtk_box_append(GTK_BOX(veil_drive_find(window, "samples")), button);
    g_assert_true(veil_drive_find_unnamed(window) == button);
    veil_drive_close_window(window);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    g_test_add("/pieces/rows-store", Page, NULL, open_page, test_rows_store, close_page);
    g_test_add("/pieces/rows-refuse", Page, NULL, open_page, test_rows_refuse, close_page);
    g_test_add("/pieces/rows-follow-locale", Page, NULL, open_page_with_commas,
               test_rows_follow_locale, close_page);
    g_test_add("/pieces/job-bar", Page, NULL, open_page, test_job_bar, close_page);
    g_test_add("/pieces/export", Page, NULL, open_page, test_export, close_page);
    g_test_add("/pieces/copy-command", Page, NULL, open_page, test_copy_command, close_page);
    g_test_add_func("/pieces/unnamed-control-is-caught", test_unnamed_control_is_caught);
    return g_test_run();
}
