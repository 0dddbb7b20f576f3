/* The first step of sharing: the public ranges.
 *
 * Actions: "ranges.load", "ranges.save" and "ranges.template" take a path, or "" to ask for one;
 * "ranges.sample" takes the ranges that come with a sample. */
#include "app/file-chooser.h"
#include "app/ranges-editor.h"
#include "app/sharing.h"
#include "app/template.h"
#include "base/i18n.h"
#include "cohort/open.h"
#include "cohort/samples.h"

#define VEIL_TYPE_SHARE_RANGES (veil_share_ranges_get_type())
G_DECLARE_FINAL_TYPE(VeilShareRanges, veil_share_ranges, VEIL, SHARE_RANGES, AdwBin)

struct _VeilShareRanges {
    AdwBin parent;
    GtkStack *states;
    VeilRangesEditor *editor;
    GtkWidget *use_sample;

    VeilSharing *sharing;
    GArray *
        columns; /* guint32: the table's, as the editor lists them; NULL if nothing can be shared */
    GBytes *sample_ranges;
};

G_DEFINE_FINAL_TYPE(VeilShareRanges, veil_share_ranges, ADW_TYPE_BIN)

/* The table owns the names. */
static const char **list_names(VeilShareRanges *self)
{
    const VeilColumn *columns = self->sharing->cohort->table->columns;
    const char **names = g_new0(const char *, self->columns->len + 1);
    for (guint i = 0; i < self->columns->len; i++)
        names[i] = columns[g_array_index(self->columns, guint32, i)].name;
    return names;
}

static VeilRanges *collect(VeilShareRanges *self, gboolean is_draft)
{
    g_autoptr(GError) error = NULL;
    VeilRanges *ranges = veil_ranges_editor_collect(self->editor, is_draft, &error);
    veil_dialog_frame_show_problem(self->sharing->frame, error != NULL ? error->message : NULL);
    return ranges;
}

static void on_changed(VeilShareRanges *self)
{
    g_clear_pointer(&self->sharing->intake, veil_intake_unref);
    g_free(self->sharing->ranges_text);
    self->sharing->ranges_text = veil_ranges_editor_dup_finished(self->editor);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        veil_workspace_note_edit(self->sharing->workspace);
    veil_dialog_frame_show_problem(self->sharing->frame, NULL);
}

/* ---- Files ---- */

/* Returns the first range that has no column in the list, or that repeats one; or NULL. */
static const VeilRange *adopt(VeilShareRanges *self, const VeilRanges *ranges)
{
    const VeilTable *table = self->sharing->cohort->table;
    g_autofree guint *places = g_new0(guint, table->column_count); /* counted from 1 */
    for (guint i = 0; i < self->columns->len; i++)
        places[g_array_index(self->columns, guint32, i)] = i + 1;
    const VeilRange *unused = NULL;
    for (guint i = 0; i < ranges->rows->len; i++) {
        const VeilRange *range = &g_array_index(ranges->rows, VeilRange, i);
        guint32 column = 0;
        if (!veil_range_is_complete(range))
            continue;
        if (veil_table_find_column(table, range->column, &column, NULL) && places[column] > 0) {
            veil_ranges_editor_set(self->editor, places[column] - 1, range);
            places[column] = 0;
        } else if (unused == NULL) {
            unused = range;
        }
    }
    veil_ranges_editor_refresh(self->editor);
    return unused;
}

static gboolean read_ranges(VeilJob *job, gpointer path, GError **error)
{
    VeilRanges *ranges = veil_ranges_read(path, job, error);
    if (ranges != NULL)
        veil_job_publish(job, ranges, (GDestroyNotify)veil_ranges_unref);
    return ranges != NULL;
}

static void on_read(VeilJob *job, G_GNUC_UNUSED const VeilJobStatus *status, gpointer data)
{
    VeilShareRanges *self = data;
    g_autoptr(VeilRanges) ranges = veil_job_take_snapshot(job);
    if (ranges == NULL)
        return;
    const VeilRange *unused = adopt(self, ranges);
    g_autofree char *problem = NULL;
    if (unused != NULL)
        problem = g_strdup_printf(_("Not every line of “%s” was used. The first is line %u: “%s” "
                                    "is not in the list below, or was given twice."),
                                  ranges->name, unused->line, unused->column);
    else if (ranges->rows->len == 0)
        problem = g_strdup_printf(_("“%s” holds no range yet. Fill it in, and load it again."),
                                  ranges->name);
    veil_dialog_frame_show_problem(self->sharing->frame, problem);
}

static void load(GtkWidget *widget, const char *path)
{
    VeilShareRanges *self = VEIL_SHARE_RANGES(widget);
    if (*path == '\0')
        veil_choose_table(widget, _("Choose the Public Ranges"), load);
    else
        veil_dialog_frame_run(self->sharing->frame, read_ranges, g_strdup(path), g_free, on_read,
                              self);
}

static void save(GtkWidget *widget, const char *path)
{
    VeilShareRanges *self = VEIL_SHARE_RANGES(widget);
    g_autoptr(VeilRanges) ranges = collect(self, TRUE);
    if (ranges != NULL && *path == '\0')
        veil_choose_destination(widget, _("ranges"), ".csv", save);
    else if (ranges != NULL && veil_sharing_check_destination(self->sharing, path))
        veil_dialog_frame_save_text(self->sharing->frame, path, veil_ranges_to_csv(ranges));
}

static void save_template(GtkWidget *widget, const char *path)
{
    VeilShareRanges *self = VEIL_SHARE_RANGES(widget);
    g_autofree const char **names = list_names(self);
    g_autoptr(VeilRanges) template = veil_ranges_new(NULL);
    for (const char **name = names; *name != NULL; name++)
        veil_ranges_add(template, &(VeilTypedRange){.column = *name}, NULL);
    if (*path == '\0')
        veil_choose_destination(widget, _("ranges-template"), ".csv", save_template);
    else if (veil_sharing_check_destination(self->sharing, path))
        veil_dialog_frame_save_text(self->sharing->frame, path, veil_ranges_to_csv(template));
}

static void act_on_file(GtkWidget *widget, const char *name, GVariant *path)
{
    const VeilFileChosenFunc act = g_str_equal(name, "ranges.load")   ? load
                                   : g_str_equal(name, "ranges.save") ? save
                                                                      : save_template;
    act(widget, g_variant_get_string(path, NULL));
}

static void use_sample(GtkWidget *widget, G_GNUC_UNUSED const char *name,
                       G_GNUC_UNUSED GVariant *argument)
{
    VeilShareRanges *self = VEIL_SHARE_RANGES(widget);
    g_autoptr(VeilRanges) ranges = veil_ranges_read_bytes(self->sample_ranges, "", NULL, NULL);
    adopt(self, ranges);
}

/* ---- Going on ---- */

typedef struct {
    VeilCohort *cohort;
    VeilRanges *ranges;
} Declaring;

static void free_declaring(gpointer data)
{
    Declaring *declaring = data;
    veil_cohort_unref(declaring->cohort);
    veil_ranges_unref(declaring->ranges);
    g_free(declaring);
}

static gboolean declare(VeilJob *job, gpointer data, GError **error)
{
    const Declaring *declaring = data;
    const VeilCohort *cohort = declaring->cohort;
    VeilCohortSettings roles = cohort->settings;
    if (cohort->id_column != VEIL_UNSET)
        roles.id = cohort->table->columns[cohort->id_column].name;
    const VeilIntakeRequest request = {cohort->table->source, &cohort->table->settings, &roles,
                                       declaring->ranges, roles.id == NULL};
    VeilIntake *intake = veil_intake_read(&request, job, error);
    if (intake != NULL)
        veil_job_publish(job, intake, (GDestroyNotify)veil_intake_unref);
    return intake != NULL;
}

static void on_declared(VeilJob *job, G_GNUC_UNUSED const VeilJobStatus *status, gpointer data)
{
    VeilSharing *sharing = data;
    sharing->intake = veil_job_take_snapshot(job);
    if (sharing->intake != NULL)
        veil_sharing_advance(sharing);
}

static void leave(GtkWidget *step)
{
    VeilShareRanges *self = VEIL_SHARE_RANGES(step);
    VeilSharing *sharing = self->sharing;
    if (sharing->intake != NULL) {
        veil_sharing_advance(sharing);
        return;
    }
    const Declaring declaring = {sharing->cohort, collect(self, FALSE)};
    if (declaring.ranges == NULL)
        return;
    veil_cohort_ref(declaring.cohort);
    veil_dialog_frame_run(sharing->frame, declare, g_memdup2(&declaring, sizeof declaring),
                          free_declaring, on_declared, sharing);
}

static void enter(GtkWidget *step)
{
    VeilShareRanges *self = VEIL_SHARE_RANGES(step);
    veil_sharing_allow_leaving(self->sharing, self, self->columns != NULL);
}

/* ---- The object ---- */

static void finalize(GObject *object)
{
    VeilShareRanges *self = VEIL_SHARE_RANGES(object);
    g_clear_pointer(&self->columns, g_array_unref);
    g_clear_pointer(&self->sample_ranges, g_bytes_unref);
    G_OBJECT_CLASS(veil_share_ranges_parent_class)->finalize(object);
}

static void veil_share_ranges_class_init(VeilShareRangesClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(widget_class, "ranges.load", "s", act_on_file);
    gtk_widget_class_install_action(widget_class, "ranges.save", "s", act_on_file);
    gtk_widget_class_install_action(widget_class, "ranges.template", "s", act_on_file);
    gtk_widget_class_install_action(widget_class, "ranges.sample", NULL, use_sample);

    g_type_ensure(VEIL_TYPE_RANGES_EDITOR);
    veil_class_set_template(class, "share-ranges");
    veil_class_bind(class, VeilShareRanges, states);
    veil_class_bind(class, VeilShareRanges, editor);
    veil_class_bind(class, VeilShareRanges, use_sample);
    veil_class_bind_callback(class, on_changed);
}

static void veil_share_ranges_init(VeilShareRanges *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static VeilRanges *read_kept(const char *text)
{
    g_autoptr(GBytes) bytes = text != NULL ? g_bytes_new(text, strlen(text)) : NULL;
    return bytes != NULL ? veil_ranges_read_bytes(bytes, "", NULL, NULL) : NULL;
}

static GtkWidget *create(VeilSharing *sharing)
{
    VeilShareRanges *self = g_object_new(VEIL_TYPE_SHARE_RANGES, NULL);
    const VeilCohort *cohort = sharing->cohort;
    self->sharing = sharing;
    if (cohort->table == NULL || cohort->has_repeated_patients) {
        gtk_stack_set_visible_child_name(self->states,
                                         cohort->table == NULL ? "no-table" : "repeats");
        return GTK_WIDGET(self);
    }
    self->columns = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_array_append_val(self->columns, cohort->outcome_column);
    for (size_t i = 0; i < cohort->features.columns; i++)
        if (cohort->feature_columns[i] != VEIL_UNSET &&
            (i == 0 || cohort->feature_columns[i] != cohort->feature_columns[i - 1]))
            g_array_append_val(self->columns, cohort->feature_columns[i]);
    g_autofree const char **names = list_names(self);
    g_autoptr(VeilRanges) kept = read_kept(sharing->ranges_text);
    veil_ranges_editor_list(self->editor, names);
    /* Ranges that the user has already given for this cohort. */
    if (kept != NULL || cohort->declared.ranges != NULL)
        adopt(self, kept != NULL ? kept : cohort->declared.ranges);
    const VeilSample *sample = veil_sample_find(cohort->table->source);
    self->sample_ranges = sample != NULL ? veil_sample_load_ranges(sample) : NULL;
    gtk_widget_set_visible(self->use_sample, self->sample_ranges != NULL);
    return GTK_WIDGET(self);
}

const VeilShareStep veil_ranges_step = {"ranges", N_("Ranges"), N_("_Next"), create, enter, leave};
