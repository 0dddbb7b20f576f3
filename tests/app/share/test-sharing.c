/* Journeys through "Can I Share This?", the ledger and "Apply a Model", in the real window. */
#include "app/driver.h"
#include "app/frame/dialog-frame.h"
#include "app/widgets/job-bar.h"
#include "cohort/open.h"
#include "cohort/samples.h"
#include "privacy/ledger-file.h"
#include "privacy/ledger.h"
#include "release/released.h"
#include "stand-in/synthesis.h"

#include <glib/gstdio.h>
#include <math.h>

#define wait_for_text(dialog, part) veil_drive_wait_until(veil_drive_shows_text(dialog, part))

static void wait_for_work(GtkWidget *dialog)
{
    VeilDialogFrame *frame =
        VEIL_DIALOG_FRAME(veil_drive_find_type(dialog, VEIL_TYPE_DIALOG_FRAME));
    veil_drive_wait_until(!veil_dialog_frame_is_busy(frame));
    veil_drive_settle(dialog);
}

static GtkWidget *open_dialog(GtkWidget *window, const char *action)
{
    veil_drive_activate(window, action, NULL);
    veil_drive_wait_until(veil_drive_get_dialog(window) != NULL);
    wait_for_work(veil_drive_get_dialog(window));
    return veil_drive_get_dialog(window);
}

static void look(GtkWidget *part, const char *name)
{
    GtkWidget *dialog = GTK_WIDGET(gtk_widget_get_root(part));
    veil_drive_settle(dialog);
    veil_drive_assert_named(dialog);
    veil_drive_assert_fits(dialog);
    g_assert_cmpint(gtk_widget_get_width(dialog), <=, 1024);
    g_assert_cmpint(gtk_widget_get_height(dialog), <=, 600);
    if (g_getenv("VEIL_SCREENSHOT_DIR") == NULL)
        return;
    g_autofree char *dark = g_strconcat(name, "-dark", NULL);
    veil_drive_screenshot(dialog, name);
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       ADW_COLOR_SCHEME_FORCE_DARK);
    veil_drive_screenshot(dialog, dark);
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), ADW_COLOR_SCHEME_DEFAULT);
}

static void press(GtkWidget *dialog, const char *button)
{
    veil_drive_click(dialog, button);
    wait_for_work(dialog);
}

/* As the file chooser behind `button` would. */
static void choose(GtkWidget *dialog, const char *button, const char *path)
{
    GtkWidget *widget = veil_drive_find(dialog, button);
    veil_drive_activate(widget, gtk_actionable_get_action_name(GTK_ACTIONABLE(widget)), path);
    wait_for_work(dialog);
}

static const char *get_text(GtkWidget *dialog, const char *name)
{
    return gtk_editable_get_text(GTK_EDITABLE(veil_drive_find(dialog, name)));
}

static void set_text(GtkWidget *dialog, const char *name, const char *text)
{
    gtk_editable_set_text(GTK_EDITABLE(veil_drive_find(dialog, name)), text);
}

static gboolean can_go_on(GtkWidget *dialog)
{
    return gtk_widget_is_sensitive(veil_drive_find(dialog, "next"));
}

static gboolean can_release(GtkWidget *flow)
{
    return gtk_widget_is_sensitive(veil_drive_find(flow, "release"));
}

static void show_view(GtkWidget *dialog, const char *name)
{
    gtk_stack_set_visible_child_name(GTK_STACK(veil_drive_find(dialog, "views")), name);
}

static char *read_file(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static guint count_releases(const char *name)
{
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find(name, NULL);
    return account->entries->len;
}

static GtkWidget *open_table(const char *path, const VeilCohortSettings *settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VeilCohort) cohort = veil_cohort_open(path, NULL, settings, NULL, &error);
    g_assert_no_error(error);
    GtkWidget *window = veil_drive_open_window();
    veil_workspace_set_cohort(veil_window_get_workspace(VEIL_WINDOW(window)), cohort);
    return window;
}

static GtkWidget *open_text(const char *name, const char *text, const char *label,
                            const char *ranges)
{
    g_autofree char *path = veil_test_write_file(name, text, -1);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = (char *)label;
    settings.ranges = (char *)ranges;
    settings.k = 2;
    return open_table(path, &settings);
}

static GtkWidget *open_at_file(GtkWidget *window)
{
    GtkWidget *flow = veil_drive_open_sharing(window);
    press(flow, "step-1");
    press(flow, "next");
    return flow;
}

static GtkWidget *open_at_ranges(GtkWidget *window, const char *identifier)
{
    GtkWidget *dialog = open_at_file(window);
    veil_drive_declare_file(dialog, identifier);
    return dialog;
}

static void wait_for_rehearsal(GtkWidget *dialog)
{
    veil_drive_wait_until(
        !veil_job_bar_is_busy(VEIL_JOB_BAR(veil_drive_find_type(dialog, VEIL_TYPE_JOB_BAR))));
}

/* Sixty patients with `visits` rows each. No cell holds a round number. */
static GtkWidget *open_clinic(guint visits)
{
    g_autoptr(GString) table = g_string_new("patient_id,age,lab a,lab b,sex,secret,ill\n");
    for (guint i = 0; i < 60 * visits; i++)
        g_string_append_printf(table, "P%u,%u.37,%u.11,%u.13,%s,%u.7,%s\n", i % 60, 31 + i % 47,
                               i % 7, i % 5, i % 2 ? "woman" : "man", i % 11, i % 3 ? "no" : "yes");
    g_autofree char *path = veil_test_write_file("clinic.csv", table->str, -1);
    VeilCohortSettings settings;
    veil_settings_init(veil_cohort_settings, &settings);
    settings.label = (char *)"ill";
    settings.drop = (char *[]){(char *)"secret", NULL};
    return open_table(path, &settings);
}

#define RANGES_HEADER "column,min,max,categories,type,unit,missing\n"

/* ---- The file ---- */

static void test_a_patient_is_no_header(void)
{
    GtkWidget *window = open_text("bare.csv",
                                  "over ninety,intersex,died\n67,female,alive\n70,male,died\n"
                                  "61,male,alive\n55,female,died\n58,male,alive\n",
                                  "3", NULL);
    GtkWidget *dialog = open_at_file(window);
    wait_for_text(dialog, "over ninety · intersex");
    veil_drive_select(dialog, "identifier", "None");
    g_assert_false(can_go_on(dialog));
    look(dialog, "share-file");
    veil_drive_click(dialog, "confirmed");
    g_assert_true(can_go_on(dialog));

    veil_drive_type(dialog, "header", "");
    wait_for_text(dialog, "Say which line");
    g_assert_false(can_go_on(dialog));
    veil_drive_type(dialog, "header", "0");
    wait_for_text(dialog, "1 · 2 · 3");
    veil_drive_select(dialog, "outcome", "3");
    veil_drive_select(dialog, "identifier", "None");
    g_assert_false(can_go_on(dialog));
    veil_drive_declare_file(dialog, NULL);
    g_autofree char *path = veil_test_scratch_path("bare-template.csv");
    choose(dialog, "save", path);
    g_autofree char *text = read_file(path);
    g_assert_cmpstr(text, ==, RANGES_HEADER "3,,,,,,\n1,,,,,,\n2,,,,,,\n");
    veil_drive_close_window(window);
}

static void test_a_moved_file_in_another_encoding(void)
{
    GtkWidget *window = open_text("old.csv",
                                  "Gr\xf6\xdf"
                                  "e,ill\n1,no\n2,yes\n3,no\n4,yes\n",
                                  "ill", NULL);
    g_autofree char *old = veil_test_scratch_path("old.csv");
    g_autofree char *moved = veil_test_scratch_path("moved.csv");
    g_assert_cmpint(g_rename(old, moved), ==, 0);
    GtkWidget *dialog = open_at_file(window);
    wait_for_text(dialog, "is no longer there");
    choose(dialog, "locate", moved);
    wait_for_text(dialog, "the field “Encoding”");
    g_assert_false(veil_drive_shows_text(dialog, "--"));
    look(dialog, "share-file-refused");
    veil_drive_type(dialog, "encoding", "Windows-1252");
    wait_for_text(dialog, "Größe · ill");
    veil_drive_click(dialog, "confirmed");
    g_assert_false(can_go_on(dialog));
    veil_drive_declare_file(dialog, NULL);
    choose(dialog, "save", moved);
    g_assert_true(veil_drive_shows_text(dialog, "would replace “moved.csv”"));
    veil_drive_close_window(window);
}

static void test_a_file_that_declares_its_columns(void)
{
    GtkWidget *window =
        open_text("ward.arff",
                  "@relation ward\n@attribute age numeric\n@attribute ill {no,yes,unsure}\n"
                  "@data\n1,no\n2,yes\n3,no\n4,yes\n",
                  "ill", NULL);
    GtkWidget *dialog = open_at_file(window);
    wait_for_text(dialog, "age · ill");
    veil_drive_select(dialog, "identifier", "None");
    press(dialog, "next");
    g_assert_cmpstr(get_text(dialog, "values"), ==, "no | yes | unsure");
    veil_drive_close_window(window);
}

/* ---- Ranges ---- */

static void check_nothing_is_suggested(GtkWidget *dialog)
{
    static const char *const hidden[] = {"31", "77", "woman", "secret", "patient_id", "Sample"};
    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
        g_assert_false(veil_drive_shows_text(dialog, hidden[i]));
    g_assert_cmpstr(get_text(dialog, "values"), ==, "");
    g_autofree char *path = veil_test_scratch_path("template.csv");
    choose(dialog, "save", path);
    g_autofree char *text = read_file(path);
    g_assert_cmpstr(text, ==,
                    RANGES_HEADER "ill,,,,,,\nage,,,,,,\nlab a,,,,,,\nlab b,,,,,,\nsex,,,,,,\n");
    g_assert_true(veil_drive_shows_text(dialog, "4 of 4 columns are included"));
    look(dialog, "share-columns");
}

static void type_ranges(GtkWidget *dialog)
{
    press(dialog, "next");
    g_assert_true(veil_drive_shows_text(dialog, "Give the outcome’s values"));
    veil_drive_click(dialog, "class-yes");
    veil_drive_click(dialog, "class-no");
    g_assert_cmpstr(get_text(dialog, "values"), ==, "yes | no");
    veil_drive_click(dialog, "class-yes");
    g_assert_cmpstr(get_text(dialog, "values"), ==, "no");
    veil_drive_type(dialog, "values", "well | sick");
    g_assert_false(
        gtk_check_button_get_active(GTK_CHECK_BUTTON(veil_drive_find(dialog, "class-no"))));
    press(dialog, "select_all");
    veil_drive_click(dialog, "used");
    press(dialog, "next");
    g_assert_true(veil_drive_shows_text(dialog, "at least one column"));
    veil_drive_click(dialog, "used");
    set_text(dialog, "search", "sex");
    press(dialog, "select_all");
    veil_drive_select(dialog, "type", "Categories");
    set_text(dialog, "search", "age");
    press(dialog, "select_all");
    set_text(dialog, "lowest", "60");
    veil_drive_type(dialog, "highest", "18");
    g_assert_true(veil_drive_shows_text(dialog, "Min must be less than max"));
    look(dialog, "share-ranges-mistake");
    set_text(dialog, "lowest", "0");
    set_text(dialog, "unit", "years");
    set_text(dialog, "missing", "999");
    veil_drive_type(dialog, "highest", "60");

    set_text(dialog, "search", "lab");
    press(dialog, "select_all");
    g_assert_true(veil_drive_shows_text(dialog, "2 selected columns"));
    set_text(dialog, "lowest", "-1");
    set_text(dialog, "highest", "10");
    set_text(dialog, "search", "");
    look(dialog, "share-ranges-typed");
}

static void test_typing_ranges(void)
{
    GtkWidget *window = open_clinic(1);
    GtkWidget *dialog = open_at_ranges(window, "patient_id");
    check_nothing_is_suggested(dialog);
    type_ranges(dialog);
    g_autofree char *path = veil_test_scratch_path("ranges.csv");
    choose(dialog, "save", path);
    g_autofree char *text = read_file(path);
    g_assert_cmpstr(text, ==,
                    RANGES_HEADER "ill,,,well|sick,category,,\nage,0,60,,number,years,999\n"
                                  "lab a,-1,10,,number,,\nlab b,-1,10,,number,,\n"
                                  "sex,,,,category,,\n");
    g_autofree char *table = veil_test_scratch_path("clinic.csv");
    choose(dialog, "save", table);
    g_assert_true(veil_drive_shows_text(dialog, "would replace “clinic.csv”"));
    press(dialog, "next");
    press(dialog, "next");
    veil_drive_select(dialog, "positive", "sick");
    wait_for_text(dialog, "There is no rehearsal");
    g_assert_true(veil_drive_shows_text(dialog, "too few to learn from"));
    g_assert_true(can_go_on(dialog));
    look(dialog, "share-no-rehearsal");

    press(dialog, "step-3");
    g_autofree char *better = veil_test_write_file(
        "better.csv", "column,min,max,categories\nILL,,,yes|no\nage,,,\nsex,,,\nsecret,0,9,\n", -1);
    choose(dialog, "load", better);
    g_assert_true(veil_drive_shows_text(dialog, "line 5: “secret”"));
    g_assert_true(veil_drive_shows_text(dialog, "2 of 4 columns are included"));
    press(dialog, "next");
    press(dialog, "next");
    wait_for_rehearsal(dialog);
    g_assert_false(can_go_on(dialog));
    look(dialog, "share-rehearsal-undecided");
    veil_drive_select(dialog, "positive", "yes");
    g_assert_true(veil_drive_shows_text(dialog, "“age”"));
    g_assert_true(veil_drive_shows_text(dialog, "patients with ill “yes”"));
    g_assert_true(veil_drive_shows_text(dialog, "Not worth its ε"));
    g_assert_false(veil_drive_shows_text(dialog, "1.37"));
    look(dialog, "share-rehearsal-misfit");
    veil_drive_close_window(window);
}

static void test_a_project_keeps_the_ranges(void)
{
    GtkWidget *window = open_clinic(1);
    VeilWorkspace *workspace = veil_window_get_workspace(VEIL_WINDOW(window));
    GtkWidget *dialog = open_at_ranges(window, "patient_id");
    veil_drive_type(dialog, "values", "well | sick");
    set_text(dialog, "lowest", "18");
    set_text(dialog, "unit", "years");
    veil_drive_type(dialog, "highest", "110");
    set_text(dialog, "lowest", "3");
    g_autoptr(GKeyFile) view = veil_workspace_collect_view(workspace);
    g_auto(VeilFindings) findings = veil_findings_copy(veil_workspace_get_findings(workspace));
    veil_workspace_restore(workspace, &findings, view);
    dialog = open_at_ranges(window, "patient_id");
    g_assert_true(veil_drive_shows_text(dialog, "well | sick"));
    g_assert_true(veil_drive_shows_text(dialog, "18 to 110"));
    g_assert_false(veil_drive_shows_text(dialog, "Not finished"));
    g_autofree char *path = veil_test_scratch_path("kept.csv");
    choose(dialog, "save", path);
    g_autofree char *text = read_file(path);
    veil_assert_contains(text, ",18,110,,number,years,");

    /* As earlier versions kept them. */
    g_key_file_set_string(view, "sharing", "ranges", "column,min,max,categories\nage,5,99,\n");
    veil_workspace_restore(workspace, &findings, view);
    g_assert_true(veil_drive_shows_text(open_at_ranges(window, "patient_id"), "5 to 99"));
    veil_drive_close_window(window);
}

static void test_repeated_patients_cannot_go_on(void)
{
    GtkWidget *window = open_clinic(2);
    GtkWidget *dialog = open_at_ranges(window, "patient_id");
    veil_drive_type(dialog, "values", "no | yes");
    set_text(dialog, "lowest", "0");
    set_text(dialog, "highest", "99");
    press(dialog, "next");
    g_assert_true(veil_drive_shows_text(dialog, "“patient_id” repeats"));
    g_assert_true(veil_drive_shows_text(dialog, "One row per patient"));
    look(dialog, "share-repeats");
    press(dialog, "back");
    veil_drive_declare_file(dialog, NULL);
    press(dialog, "next");
    press(dialog, "next");
    g_assert_true(veil_drive_shows_text(dialog, "120 rows hold 60 different values"));

    veil_drive_open_sample(window, "synthetic");
    dialog = open_at_file(window);
    g_assert_true(veil_drive_shows_text(dialog, "Made Up"));
    g_assert_false(can_go_on(dialog));
    veil_drive_close_window(window);
}

static void test_ranges_by_column_number(void)
{
    g_autofree char *ranges = veil_test_write_file(
        "numbered-ranges.csv", "column,min,max,categories\nicu,,,0|1\n1,5,99,\n", -1);
    g_autoptr(GString) table = g_string_new("age,icu\n");
    for (guint i = 0; i < 40; i++)
        g_string_append_printf(table, "%u,%d\n", 30 + i, i % 3 > 0);
    GtkWidget *window = open_text("numbered.csv", table->str, "icu", ranges);
    choose(open_at_ranges(window, NULL), "save", ranges);
    g_autofree char *saved = read_file(ranges);
    veil_assert_contains(saved, "\nage,5,99");
    veil_drive_close_window(window);
}

/* ---- A release ---- */

static void test_the_chosen_class_is_named(void)
{
    g_autofree char *ranges = veil_test_write_file(
        "icu-ranges.csv", "column,min,max,categories\nicu,,,0|1\nage,0,99,\n", -1);
    g_autoptr(GString) table = g_string_new("age,icu\n");
    for (guint i = 0; i < 40; i++)
        g_string_append_printf(table, "%u,%d\n", 30 + i, i % 3 > 0);
    GtkWidget *window = open_text("icu.csv", table->str, "icu", ranges);
    VeilWorkspace *workspace = veil_window_get_workspace(VEIL_WINDOW(window));
    veil_workspace_set_decision(workspace, (VeilDecision){1, NAN});
    GtkWidget *dialog = open_at_ranges(window, NULL);
    choose(dialog, "save", ranges);
    g_autofree char *saved = read_file(ranges);
    g_assert_true(g_str_has_prefix(saved, RANGES_HEADER));
    press(dialog, "next");
    press(dialog, "next");
    veil_drive_wait_until(can_go_on(dialog));
    press(dialog, "next");
    g_autofree char *path = veil_test_scratch_path("icu.veilmodel");
    g_autofree char *other = veil_test_write_file("icu-privacy-card.pdf", "a letter", -1);
    choose(dialog, "choose_model", path);
    veil_drive_wait_until(can_release(dialog));
    g_assert_false(gtk_widget_get_visible(veil_drive_find(dialog, "other_patients")));
    press(dialog, "release");
    g_autoptr(VeilReleased) model = veil_released_load(path, NULL, NULL);
    g_assert_cmpuint(model->decision.positive, ==, 1);
    /* The exact prevalence, which the rehearsal shows, must not reach the model. */
    g_assert_cmpfloat(model->decision.threshold, ==, model->prevalence[1]);
    show_view(dialog, "counts");
    wait_for_text(dialog, "flags “1” from a risk of");
    g_assert_true(veil_drive_shows_text(dialog, "“icu-privacy-card-2.pdf”"));
    g_autofree char *letter = read_file(other);
    g_assert_cmpstr(letter, ==, "a letter");
    g_autofree char *card_path = veil_test_scratch_path("icu-privacy-card-2.pdf");
    g_autofree char *card = read_file(card_path);
    g_assert_true(g_str_has_prefix(card, "%PDF"));

    g_autofree char *odd = veil_test_write_file("weights.csv", "bed,age\n1,40 kg\n2,50 kg\n", -1);
    dialog = open_dialog(window, "share.apply");
    choose(dialog, "choose_model", path);
    choose(dialog, "choose_table", odd);
    g_assert_true(veil_drive_shows_text(dialog, "“age”"));
    g_assert_false(gtk_widget_is_sensitive(veil_drive_find(dialog, "save")));
    look(dialog, "apply-mismatch");
    press(dialog, "overrule");
    g_assert_true(veil_drive_shows_text(dialog, "Predicted for 2 patients"));
    veil_drive_close_window(window);
}

static void set_privacy(GtkWidget *dialog)
{
    veil_drive_type(dialog, "tolerated", "10");
    g_assert_cmpstr(get_text(dialog, "epsilon"), ==, "4.6");
    veil_drive_type(dialog, "epsilon", "5");
    g_assert_cmpstr(get_text(dialog, "tolerated"), ==, "12");
    GtkDropDown *rate = GTK_DROP_DOWN(veil_drive_find(dialog, "false_alarms"));
    gtk_drop_down_set_selected(rate, 2);
    g_assert_true(veil_drive_shows_text(dialog, "5 in 100 outsiders can pick out at most 31 of"));
    g_assert_cmpstr(get_text(dialog, "epsilon"), ==, "5");
    gtk_drop_down_set_selected(rate, 1);
    veil_drive_type(dialog, "epsilon", "-1");
    press(dialog, "next");
    g_assert_true(veil_drive_shows_text(dialog, "How private?"));
    veil_drive_type(dialog, "epsilon", "5");
    look(dialog, "share-privacy");
}

static guint read_missed(GtkWidget *dialog)
{
    const char *sentence = gtk_label_get_text(GTK_LABEL(veil_drive_find(dialog, "sentence")));
    veil_assert_contains(sentence, "misses about ");
    return (guint)g_ascii_strtoull(strpbrk(sentence, G_CSET_DIGITS), NULL, 10);
}

static void rehearse(GtkWidget *window, GtkWidget *dialog)
{
    veil_drive_click(dialog, "next");
    wait_for_rehearsal(dialog);
    g_assert_false(can_go_on(dialog));
    veil_drive_select(dialog, "positive", "malignant");
    GtkRange *threshold = GTK_RANGE(veil_drive_find(dialog, "threshold"));
    g_assert_true(veil_drive_shows_text(dialog, "It beats a coin toss"));
    g_assert_true(veil_drive_shows_text(dialog, "37%"));
    look(dialog, "share-rehearsal-default");
    gtk_range_set_value(threshold, 99);
    const guint strict = read_missed(dialog);
    veil_drive_click(dialog, "use_prevalence");
    g_assert_true(veil_drive_shows_text(dialog, "37%"));
    gtk_range_set_value(threshold, 30);
    g_assert_cmpuint(read_missed(dialog), <, strict);
    const VeilFindings *findings =
        veil_workspace_get_findings(veil_window_get_workspace(VEIL_WINDOW(window)));
    g_assert_cmpfloat(findings->decision.threshold, ==, 0.3);
    look(dialog, "share-rehearsal");
    g_assert_cmpuint(count_releases("Breast cancer"), ==, 0);
}

static void release(GtkWidget *dialog, const char *path)
{
    press(dialog, "next");
    g_assert_cmpstr(get_text(dialog, "cohort_name"), ==, "Breast cancer");
    set_text(dialog, "cohort_name", "Biopsies <2024>");
    wait_for_text(dialog, "No release yet");
    g_assert_false(can_release(dialog));
    choose(dialog, "choose_model", "/no/such/folder/model.veilmodel");
    g_assert_true(veil_drive_shows_text(dialog, "Cannot write"));
    g_assert_false(can_release(dialog));
    choose(dialog, "choose_model", path);
    veil_drive_type(dialog, "budget", "7");
    veil_drive_wait_until(can_release(dialog));
    look(dialog, "share-ledger");
    press(dialog, "release");
    g_assert_true(veil_drive_shows_text(dialog, "is the file to share"));
    show_view(dialog, "counts");
    wait_for_text(dialog, "Called malignant");
    g_assert_true(veil_drive_shows_text(dialog, "learnt from these same patients"));
    g_assert_true(veil_drive_shows_text(dialog, "Not covered"));
    look(dialog, "share-result");

    g_autoptr(VeilReleased) model = veil_released_load(path, NULL, NULL);
    g_assert_cmpstr(model->weights.method->name, ==, "additive");
    g_assert_cmpstr(model->class_names[model->decision.positive], ==, "malignant");
    g_assert_cmpfloat(model->decision.threshold, ==, 0.3);
    g_assert_cmpfloat_with_epsilon(model->guarantee.epsilon, 5, 0.01);
    g_assert_cmpuint(count_releases("Biopsies <2024>"), ==, 1);
}

static void take_away(GtkWidget *dialog)
{
    show_view(dialog, "learnt");
    look(dialog, "share-learnt");
    g_autofree char *picture = veil_test_scratch_path("learnt.svg");
    veil_drive_activate(veil_drive_find(dialog, "export_button"), "export.save", picture);
    wait_for_text(dialog, "Saved “learnt.svg”");
    g_autofree char *calculator = veil_test_scratch_path("first.html");
    veil_drive_activate(veil_drive_find(dialog, "export_model"), "model.export", calculator);
    wait_for_work(dialog);
    g_autofree char *page = read_file(calculator);
    g_assert_true(g_str_has_prefix(page, "<!DOCTYPE html>"));
    veil_assert_contains(page, "mean radius");
    veil_drive_click(dialog, "next");
    g_assert_false(gtk_widget_get_mapped(dialog));
}

static void release_again(GtkWidget *window)
{
    GtkWidget *dialog = veil_drive_open_sharing(window);
    veil_drive_click(dialog, "method-anchor");
    for (int step = 0; step < 5; step++) {
        veil_drive_wait_until(can_go_on(dialog));
        press(dialog, "next");
    }
    wait_for_text(dialog, "ε\u00a0=\u00a07.54");
    g_autofree char *path = veil_test_scratch_path("second.veilmodel");
    choose(dialog, "choose_model", path);
    g_assert_false(can_release(dialog));
    veil_drive_wait_until(strstr(gtk_label_get_text(GTK_LABEL(veil_drive_find(dialog, "verdict"))),
                                 "budget") != NULL);
    look(dialog, "share-refused");
    set_text(dialog, "cohort_name", "Fresh");
    wait_for_text(dialog, "released before, as “Biopsies <2024>”");
    g_assert_false(can_release(dialog));
    g_assert_false(veil_drive_shows_text(dialog, "An attacker"));
    look(dialog, "share-other-name");
    veil_drive_click(dialog, "other_patients");
    veil_drive_wait_until(can_release(dialog));

    set_text(dialog, "cohort_name", "(");
    wait_for_text(dialog, "a letter or a digit");
    set_text(dialog, "cohort_name", "(biopsies) 2024");
    wait_for_text(dialog, "1 release, at");
    g_assert_false(gtk_widget_get_visible(veil_drive_find(dialog, "other_patients")));
    g_assert_false(veil_drive_shows_text(dialog, "a letter or a digit"));

    choose(dialog, "choose_model", "/dev/full");
    veil_drive_type(dialog, "budget", "8");
    veil_drive_wait_until(can_release(dialog));
    veil_drive_type(dialog, "budget", "lots");
    press(dialog, "release");
    g_assert_cmpuint(count_releases("Biopsies <2024>"), ==, 1);
    veil_drive_type(dialog, "budget", "9");
    veil_drive_wait_until(can_release(dialog));
    press(dialog, "release");
    g_assert_true(veil_drive_shows_text(dialog, "made, but not saved"));
    look(dialog, "share-unsaved");
    veil_drive_show_page(window, "cohort");
    gtk_window_close(GTK_WINDOW(window));
    wait_for_text(window, "paid for, but not saved");
    show_view(dialog, "counts");
    wait_for_text(dialog, "kept out of training");
    choose(dialog, "save_model", path);
    g_assert_true(veil_drive_shows_text(dialog, "“second.veilmodel” is saved"));
    g_assert_cmpuint(count_releases("Biopsies <2024>"), ==, 2);
}

static void visit_ledger(GtkWidget *window, const char *model)
{
    GtkWidget *dialog = open_dialog(window, "share.ledger");
    wait_for_text(dialog, "anchor · ε");
    g_assert_cmpstr(get_text(dialog, "budget"), ==, "9");
    look(dialog, "ledger");
    veil_drive_type(dialog, "budget", "");
    wait_for_text(dialog, "anchor · ε");
    g_autoptr(VeilLedgerAccount) unset = veil_ledger_find("Biopsies <2024>", NULL);
    g_assert_false(unset->is_budget_set);
    veil_drive_type(dialog, "budget", "inf");
    wait_for_text(dialog, "anchor · ε");
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("Biopsies <2024>", NULL);
    g_assert_true(isinf(account->budget));

    g_autofree char *path = veil_test_scratch_path("copy.veilmodel");
    gtk_widget_activate_action(dialog, "ledger.save", "(xs)",
                               g_array_index(account->entries, VeilLedgerEntry, 0).number, path);
    wait_for_work(dialog);
    g_autofree char *first = read_file(model);
    g_autofree char *copy = read_file(path);
    g_assert_cmpstr(copy, ==, first);
    gtk_window_close(GTK_WINDOW(dialog));
}

static void apply(GtkWidget *window, const char *model)
{
    g_autoptr(GBytes) sample = veil_sample_load(veil_sample_get(0));
    g_autofree char *table = veil_test_write_file("new.csv", g_bytes_get_data(sample, NULL),
                                                  (gssize)g_bytes_get_size(sample));
    g_autofree char *unsuited = veil_test_write_file("other.csv", "a,b\n1,2\n3,4\n", -1);
    GtkWidget *dialog = open_dialog(window, "share.apply");
    choose(dialog, "choose_model", table);
    g_assert_true(gtk_widget_get_visible(veil_drive_find(dialog, "problem")));
    choose(dialog, "choose_model", model);
    choose(dialog, "choose_table", unsuited);
    g_assert_true(veil_drive_shows_text(dialog, "mean radius"));
    g_assert_false(gtk_widget_is_sensitive(veil_drive_find(dialog, "save")));
    choose(dialog, "choose_table", table);
    g_assert_true(veil_drive_shows_text(dialog, "Predicted for 569 patients"));
    look(dialog, "apply");

    g_autofree char *path = veil_test_scratch_path("predictions.csv");
    choose(dialog, "save", path);
    g_autofree char *csv = read_file(path);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(csv), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 570);
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
    gtk_window_close(GTK_WINDOW(dialog));
}

static void test_whole_journey(void)
{
    GtkWidget *window = veil_drive_open_window();
    g_assert_false(gtk_widget_get_visible(veil_drive_find(window, "share")));
    GtkWidget *dialog = open_dialog(window, "share.ledger");
    g_assert_true(veil_drive_shows_text(dialog, "Nothing Has Been Released"));
    gtk_window_close(GTK_WINDOW(dialog));
    veil_drive_open_sample(window, "sample:breast-cancer");
    g_assert_true(
        veil_drive_shows_text(veil_drive_show_page(window, "trade-off"), "Can be released"));
    veil_drive_screenshot(window, "share-button");

    dialog = open_at_ranges(window, NULL);
    g_assert_true(veil_drive_shows_text(dialog, "30 of 30 columns are included"));
    veil_drive_click(dialog, "class-benign");
    veil_drive_click(dialog, "class-malignant");
    look(dialog, "share-ranges");
    press(dialog, "next");
    set_privacy(dialog);
    rehearse(window, dialog);
    g_autofree char *model = veil_test_scratch_path("first.veilmodel");
    release(dialog, model);
    take_away(dialog);
    release_again(window);
    visit_ledger(window, model);
    apply(window, model);
    veil_drive_close_window(window);
}

static void test_leaving_in_mid_rehearsal(void)
{
    GtkWidget *window = veil_drive_open_window();
    veil_drive_open_sample(window, "sample:breast-cancer");
    GtkWidget *dialog = open_at_ranges(window, NULL);
    press(dialog, "use_sample");
    press(dialog, "next");
    VeilJobBar *bar = VEIL_JOB_BAR(veil_drive_find_type(dialog, VEIL_TYPE_JOB_BAR));
    veil_drive_click(dialog, "next");
    g_assert_true(veil_job_bar_is_busy(bar));
    veil_drive_click(dialog, "back");
    g_assert_false(veil_job_bar_is_busy(bar));
    veil_drive_click(dialog, "next");
    g_assert_true(veil_job_bar_is_busy(bar));
    veil_drive_close_window(window);
    g_autofree char *ledger = veil_ledger_dup_path();
    g_assert_false(g_file_test(ledger, G_FILE_TEST_EXISTS));
}

/* ---- A stand-in ---- */

/* As one does that was already being opened. */
static void release_as_a_cohort_arrives(GtkWidget *window, GtkWidget *flow)
{
    g_autofree char *path = veil_test_scratch_path("wide-stand-in.csv");
    g_autoptr(VeilCohort) other = veil_cohort_open("sample:breast-cancer", NULL, NULL, NULL, NULL);
    choose(flow, "choose_stand_in", path);
    veil_drive_wait_until(can_release(flow));
    veil_drive_click(flow, "release");
    g_object_add_weak_pointer(G_OBJECT(flow), (gpointer *)&flow);
    veil_workspace_set_cohort(veil_window_get_workspace(VEIL_WINDOW(window)), other);
    veil_drive_wait_until(flow == NULL);
    g_autofree char *table = read_file(path);
    g_assert_true(g_str_has_prefix(table, "ill,c1,c20,c133"));
    g_assert_cmpuint(count_releases("wide.csv"), ==, 1);
    g_assert_true(gtk_widget_get_mapped(veil_drive_find(window, "main_menu")));
}

static void test_too_many_columns_for_a_stand_in(void)
{
    g_autoptr(GString) table = g_string_new(NULL);
    for (guint row = 0; row <= 6; row++) {
        for (guint column = 0; column <= VEIL_MAX_STAND_IN_COLUMNS; column++)
            g_string_append_printf(table, row == 0 ? "c%u," : "%u,", column * (row + 1) % 997);
        g_string_append(table, row == 0 ? "ill\n" : row % 2 ? "yes\n" : "no\n");
    }
    GtkWidget *window = open_text("wide.csv", table->str, "ill", NULL);
    g_assert_true(gtk_widget_activate_action(window, "share.stand-in", "d", 3.0));
    GtkWidget *flow = open_at_ranges(window, NULL);
    veil_drive_type(flow, "values", "no | yes");
    press(flow, "next");
    g_assert_true(gtk_widget_get_visible(veil_drive_find(flow, "problem")));
    g_assert_true(veil_drive_shows_text(flow, "251 of 251 columns are included"));
    look(flow, "share-too-wide");

    veil_drive_click(flow, "all_shown");
    set_text(flow, "search", "C1, c20\nc133");
    veil_drive_click(flow, "all_shown");
    g_assert_true(veil_drive_shows_text(flow, "3 of 251 columns are included"));
    press(flow, "next");
    g_assert_cmpstr(get_text(flow, "epsilon"), ==, "3");
    g_assert_true(gtk_widget_has_css_class(veil_drive_find(flow, "advice"), "caution"));
    press(flow, "next");
    g_assert_false(veil_drive_shows_text(flow, "no line in the ranges"));
    look(flow, "share-stand-in-too-small");
    press(flow, "next");
    g_assert_false(gtk_widget_get_mapped(veil_drive_find(flow, "choose_model")));
    release_as_a_cohort_arrives(window, flow);
    veil_drive_close_window(window);
}

static void walk_to_ledger(GtkWidget *flow)
{
    while (!gtk_widget_get_mapped(veil_drive_find(flow, "release"))) {
        veil_drive_wait_until(can_go_on(flow));
        press(flow, "next");
    }
}

static void order_both(GtkWidget *window, GtkWidget *flow)
{
    veil_drive_click(flow, "share_both");
    look(flow, "share-choice");
    open_at_ranges(window, "patient_id");
    veil_drive_type(flow, "values", "no | yes");
    press(flow, "next");
    veil_drive_type(flow, "epsilon", "4");
    gtk_range_set_value(GTK_RANGE(veil_drive_find(flow, "split")), 30);
    look(flow, "share-split");
    press(flow, "next");
    veil_drive_select(flow, "positive", "yes");
    walk_to_ledger(flow);
    set_text(flow, "cohort_name", "Both");
    wait_for_text(flow, "No release yet");
}

static void check_both(const char *model_path, const char *table_path)
{
    g_autoptr(VeilLedgerAccount) account = veil_ledger_find("Both", NULL);
    g_autoptr(VeilReleased) model = veil_released_load(model_path, NULL, NULL);
    g_assert_cmpuint(account->entries->len, ==, 2);
    g_assert_cmpfloat(account->epsilon_total, <=, 4);
    g_assert_cmpfloat(account->epsilon_total, >, 3.99);
    const VeilLedgerEntry *stand_in = &g_array_index(account->entries, VeilLedgerEntry, 0);
    g_assert_true(veil_ledger_entry_is_stand_in(stand_in));
    g_assert_cmpfloat(model->guarantee.epsilon, <, stand_in->epsilon);
    g_autofree char *table = read_file(table_path);
    veil_assert_contains(table, "lab a");
    g_assert_null(strstr(table, "secret"));
}

static void take_stand_in_away(GtkWidget *window, GtkWidget *flow)
{
    press(flow, "stand-in-tab");
    g_assert_true(veil_drive_shows_text(flow, "“made-up.card.json”"));
    look(flow, "share-stand-in");
    g_autofree char *path = veil_test_scratch_path("made-up.graphml");
    choose(flow, "save_graph", path);
    g_autofree char *graph = read_file(path);
    veil_assert_contains(graph, "<edge");

    press(flow, "write_report");
    g_autofree char *report = veil_test_scratch_path("report.pdf");
    veil_drive_activate(veil_drive_get_dialog(window), "report.save", report);
    veil_drive_wait_until(veil_drive_get_dialog(window) == NULL);
    g_autofree char *pdf = read_file(report);
    g_assert_true(g_str_has_prefix(pdf, "%PDF"));

    press(flow, "open_stand_in");
    wait_for_text(veil_drive_get_dialog(window), "made-up.csv");
}

static void test_both_divide_one_budget(void)
{
    GtkWidget *window = open_clinic(1);
    GtkWidget *flow = veil_drive_open_sharing(window);
    order_both(window, flow);
    g_autofree char *model = veil_test_scratch_path("both.veilmodel");
    g_autofree char *table = veil_test_scratch_path("made-up.csv");
    choose(flow, "choose_model", model);
    choose(flow, "choose_stand_in", table);

    /* Either part alone would fit. */
    veil_drive_type(flow, "budget", "3.8");
    wait_for_text(flow, "past its budget");
    g_assert_false(can_release(flow));
    look(flow, "share-both-refused");
    veil_drive_type(flow, "budget", "4");

    /* Going back, and away, forgets no answer. */
    press(flow, "step-1");
    veil_drive_click(flow, "leave");
    g_assert_true(veil_drive_open_sharing(window) == flow);
    walk_to_ledger(flow);
    veil_drive_wait_until(can_release(flow));
    look(flow, "share-both-ledger");

    veil_drive_click(flow, "release");
    gtk_window_close(GTK_WINDOW(window));
    veil_drive_activate(window, "app.quit", NULL);
    veil_drive_activate(window, "win.open-source", "sample:breast-cancer");
    wait_for_text(flow, "“both.veilmodel” is saved");
    check_both(model, table);
    take_stand_in_away(window, flow);
    veil_drive_close_window(window);
}

int main(int argc, char **argv)
{
    veil_drive_init(&argc, &argv);
    g_test_add_func("/sharing/header", test_a_patient_is_no_header);
    g_test_add_func("/sharing/moved", test_a_moved_file_in_another_encoding);
    g_test_add_func("/sharing/declared", test_a_file_that_declares_its_columns);
    g_test_add_func("/sharing/ranges", test_typing_ranges);
    g_test_add_func("/sharing/numbered-ranges", test_ranges_by_column_number);
    g_test_add_func("/sharing/project", test_a_project_keeps_the_ranges);
    g_test_add_func("/sharing/repeats", test_repeated_patients_cannot_go_on);
    g_test_add_func("/sharing/leaving", test_leaving_in_mid_rehearsal);
    /* Last, since these write to the ledger that they all share. */
    g_test_add_func("/sharing/journey", test_whole_journey);
    g_test_add_func("/sharing/class", test_the_chosen_class_is_named);
    g_test_add_func("/sharing/both", test_both_divide_one_budget);
    g_test_add_func("/sharing/too-wide", test_too_many_columns_for_a_stand_in);
    return g_test_run();
}
