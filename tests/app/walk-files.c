/* What the walk opens, and its stand-ins for the desktop's file chooser and web browser. */
#include "inputs.h"
#include "walk.h"

#include "cohort/synthetic.h"
#include "project/project.h"
#include "release/released.h"

static GPtrArray *sources[VEIL_SOURCE_COUNT];
static GtkFileChooser *waiting; /* weak */
static char *answer;

static char *read_fixture(const char *name, gsize *size)
{
    char *contents = NULL;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL),
                                      &contents, size, NULL));
    return contents;
}

/* The walk saves over what it opens, so it gets a copy; and half of one, as a bad file. */
static void add_fixture(VeilSourceKind kind, const char *name)
{
    gsize size = 0;
    g_autofree char *contents = read_fixture(name, &size);
    g_autofree char *cut = g_strconcat("cut-", name, NULL);
    g_ptr_array_add(sources[kind], veil_test_write_file(name, contents, (gssize)size));
    g_ptr_array_add(sources[VEIL_SOURCE_BAD],
                    veil_test_write_file(cut, contents, (gssize)size / 2));
}

static void add_text(VeilSourceKind kind, const char *name, const char *text)
{
    g_ptr_array_add(sources[kind], veil_test_write_file(name, text, -1));
}

void veil_walk_write_files(void)
{
    for (VeilSourceKind kind = 0; kind < VEIL_SOURCE_COUNT; kind++)
        sources[kind] = g_ptr_array_new();
    g_ptr_array_add(sources[VEIL_SOURCE_SAMPLE], g_strdup("sample:breast-cancer"));
    g_ptr_array_add(sources[VEIL_SOURCE_SAMPLE], g_strdup(VEIL_SYNTHETIC_SOURCE));
    g_ptr_array_add(sources[VEIL_SOURCE_TABLE], veil_input_write_clinic("clinic.csv", 90));
    g_ptr_array_add(sources[VEIL_SOURCE_TABLE], veil_input_write_clinic("R&D <b>.csv", 40));
    g_ptr_array_add(sources[VEIL_SOURCE_TABLE], veil_input_write_clinic("caf\xe9.csv", 12));
    add_fixture(VEIL_SOURCE_TABLE, "visits.csv");
    add_fixture(VEIL_SOURCE_TABLE, "cohort-1.graphml");
    g_ptr_array_add(sources[VEIL_SOURCE_WORKBOOK], veil_input_write_workbook());
    add_fixture(VEIL_SOURCE_WORKBOOK, "ward.ods");
    add_fixture(VEIL_SOURCE_WORKBOOK, "ward.xls");
    add_fixture(VEIL_SOURCE_PROJECT, "project-1.graphveil");
    g_ptr_array_add(sources[VEIL_SOURCE_GRAPHS], veil_input_write_rings("rings.s6", 15));
    g_ptr_array_add(sources[VEIL_SOURCE_GRAPHS], veil_input_write_rings("one <ring>.s6", 1));
    g_ptr_array_add(sources[VEIL_SOURCE_GRAPHS], veil_input_write_rings("caf\xe9.s6", 8));
    add_fixture(VEIL_SOURCE_GRAPHS, "exact-1.stats");
    add_fixture(VEIL_SOURCE_GRAPHS, "private-1.stats");
    add_fixture(VEIL_SOURCE_MODEL, "model-1.veilmodel");
    g_ptr_array_add(sources[VEIL_SOURCE_SIDE_FILE], veil_input_write_clinic_ranges());
    add_text(VEIL_SOURCE_SIDE_FILE, "links.csv", "source,target\nP0,P1\nP1,P2\nP3,P9\nP4,P4\n");
    add_fixture(VEIL_SOURCE_SIDE_FILE, "visits-1.recipe.json");
    add_text(VEIL_SOURCE_BAD, "empty.csv", "");
    add_text(VEIL_SOURCE_BAD, "heading.csv", "age,outcome\n");
    add_text(VEIL_SOURCE_BAD, "one-class.csv", "age,outcome\n1,ill\n2,ill\n3,ill\n");
    add_text(VEIL_SOURCE_BAD, "ragged.csv", "a,a,\n1\n\"2,\xff,4,5,6\n");
    add_text(VEIL_SOURCE_BAD, "text.graphveil", "no project");
    g_ptr_array_add(sources[VEIL_SOURCE_BAD], veil_test_scratch_path("absent.csv"));
    g_ptr_array_add(sources[VEIL_SOURCE_BAD], veil_test_scratch_path(""));
}

const char *veil_walk_pick_source(VeilSourceKind kind)
{
    return sources[kind]->pdata[veil_walk_roll(sources[kind]->len)];
}

/* ---- The chooser ---- */

/* The title hints at what is wanted, but people also pick the wrong file. */
static char *pick_input(void)
{
    static const struct {
        const char *word;
        VeilSourceKind kind;
        int place; /* or -1 for any */
    } hints[] = {
        {"Ranges", VEIL_SOURCE_SIDE_FILE, 0}, {"Links", VEIL_SOURCE_SIDE_FILE, 1},
        {"Recipe", VEIL_SOURCE_SIDE_FILE, 2}, {"Model", VEIL_SOURCE_MODEL, -1},
        {"Patients", VEIL_SOURCE_TABLE, -1},  {"Graphs", VEIL_SOURCE_GRAPHS, -1},
    };
    const char *title = gtk_native_dialog_get_title(GTK_NATIVE_DIALOG(waiting));
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
        if (strstr(title, hints[i].word) != NULL && veil_walk_roll(4) > 0)
            return g_strdup(hints[i].place < 0 ? veil_walk_pick_source(hints[i].kind)
                                               : sources[hints[i].kind]->pdata[hints[i].place]);
    return g_strdup(veil_walk_pick_source(1 + veil_walk_roll(VEIL_SOURCE_COUNT - 1)));
}

static char *pick_destination(void)
{
    g_autofree char *offered = gtk_file_chooser_get_current_name(waiting);
    g_autofree char *folder = veil_test_scratch_path("");
    if (veil_walk_roll(8) == 0)
        return g_build_filename(folder, "absent", offered, NULL);
    if (veil_walk_roll(8) == 0)
        return g_build_filename(folder, "no <suffix>", NULL);
    char *path = g_build_filename(folder, offered, NULL);
    if (veil_project_is_at(path))
        g_ptr_array_add(sources[VEIL_SOURCE_PROJECT], g_strdup(path));
    else if (g_str_has_suffix(path, VEIL_MODEL_SUFFIX))
        g_ptr_array_add(sources[VEIL_SOURCE_MODEL], g_strdup(path));
    return path;
}

gboolean veil_walk_is_choosing(void)
{
    return waiting != NULL;
}

void veil_walk_answer_chooser(void)
{
    g_autoptr(GObject) chooser = g_object_ref(G_OBJECT(waiting));
    if (veil_walk_roll(8) > 0)
        answer = gtk_file_chooser_get_action(waiting) == GTK_FILE_CHOOSER_ACTION_SAVE
                     ? pick_destination()
                     : pick_input();
    g_autofree char *name = g_filename_display_basename(answer != NULL ? answer : "nothing");
    veil_walk_say("choose %s", name);
    g_clear_weak_pointer(&waiting);
    g_signal_emit_by_name(chooser, "response",
                          answer != NULL ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
    g_clear_pointer(&answer, g_free);
}

/* ---- These take the place of the toolkit's functions in this program ---- */

void gtk_native_dialog_show(GtkNativeDialog *self)
{
    g_set_weak_pointer(&waiting, GTK_FILE_CHOOSER(self));
}

/* The walk answers faster than a person, and GTK 4.22 fails if its chooser goes while it is still
 * looking up a folder. */
gboolean gtk_file_chooser_set_current_folder(G_GNUC_UNUSED GtkFileChooser *chooser,
                                             G_GNUC_UNUSED GFile *folder,
                                             G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

GFile *gtk_file_chooser_get_file(G_GNUC_UNUSED GtkFileChooser *chooser)
{
    return answer != NULL ? g_file_new_for_path(answer) : NULL;
}

void g_app_info_launch_default_for_uri_async(G_GNUC_UNUSED const char *uri,
                                             G_GNUC_UNUSED GAppLaunchContext *context,
                                             G_GNUC_UNUSED GCancellable *cancellable,
                                             GAsyncReadyCallback callback, gpointer user_data)
{
    g_task_report_new_error(NULL, callback, user_data, NULL, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                            "The walk starts no browser");
}
