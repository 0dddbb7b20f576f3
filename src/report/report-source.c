#include "report/report-source.h"

#include "base/file.h"
#include "base/i18n.h"
#include "ranges/declared.h"

static gboolean is_identified(const VeilGuarantee *guarantee)
{
    return (guarantee->not_covered & VEIL_ASPECT(SEVERAL_ROWS)) == 0;
}

VeilReportSource *veil_report_source_of_model(const VeilReleased *model)
{
    const guint count = model->dictionary->rows->len;
    VeilReportSource *source = g_new(VeilReportSource, 1);
    *source = (VeilReportSource){.dictionary = veil_ranges_new(_("the model")),
                                 .is_category = g_new0(gboolean, count + 1),
                                 .outcome = model->outcome,
                                 .classes = model->class_names,
                                 .is_identified = is_identified(&model->guarantee)};
    for (guint i = 0; i < count; i++) {
        VeilRange range = *veil_ranges_get(model->dictionary, i);
        source->is_category[i] = range.type == VEIL_COLUMN_CATEGORY;
        range.type = range.is_inferred ? VEIL_UNSET : range.type;
        if (range.is_inferred && g_strcmp0(range.unit, VEIL_ANY_UNIT) == 0)
            range.unit = NULL;
        range.is_inferred = FALSE;
        veil_ranges_add_known(source->dictionary, &range, NULL);
    }
    return source;
}

VeilReportSource *veil_report_source_of_stand_in(const VeilStandInCard *card, GError **error)
{
    g_autoptr(GBytes) text = g_bytes_new(card->dictionary, strlen(card->dictionary));
    VeilRanges *dictionary = veil_ranges_read_bytes(text, _("the stand-in’s card"), NULL, error);
    if (dictionary == NULL)
        return NULL;
    VeilReportSource *source = g_new(VeilReportSource, 1);
    *source = (VeilReportSource){.dictionary = dictionary,
                                 .is_category = g_new0(gboolean, dictionary->rows->len + 1),
                                 .outcome = card->outcome,
                                 .classes = card->classes,
                                 .is_identified = is_identified(&card->guarantee)};
    while (!g_str_equal(card->columns[source->outcome_place], card->outcome))
        source->outcome_place++;
    for (guint i = 0; i < dictionary->rows->len; i++)
        source->is_category[i] = g_strv_contains((const char *const *)card->categories,
                                                 veil_ranges_get(dictionary, i)->column);
    return source;
}

void veil_report_source_free(VeilReportSource *source)
{
    veil_ranges_unref(source->dictionary);
    g_free(source->is_category);
    veil_intake_unref(source->intake);
    g_free(source);
}

/* The dictionary with the outcome's line. */
static VeilRanges *make_ranges(const VeilReportSource *source)
{
    const guint count = source->dictionary->rows->len;
    const guint place = MIN(source->outcome_place, count);
    const VeilRange outcome = {.column = (char *)source->outcome, .categories = source->classes};
    VeilRanges *ranges = veil_ranges_new(source->dictionary->name);
    for (guint i = 0; i <= count; i++)
        veil_ranges_add_known(
            ranges, i == place ? &outcome : veil_ranges_get(source->dictionary, i - (i > place)),
            NULL);
    return ranges;
}

/* NULL if the file has gone or changed, or the column that named the patients is not known. */
static VeilIntake *read_file(const VeilReportSource *source, const VeilRanges *ranges,
                             const VeilCohort *cohort, const char *fingerprint, VeilJob *job)
{
    const VeilTable *table = cohort->table;
    const gboolean has_id = source->is_identified && cohort->id_column != VEIL_UNSET;
    const VeilCohortSettings roles = {.label = (char *)source->outcome,
                                      .id = has_id ? table->columns[cohort->id_column].name : NULL};
    const VeilIntakeRequest request = {table->source, &table->settings, &roles, ranges,
                                       !source->is_identified};
    /* A pipe cannot be read twice, and would be waited on. */
    g_autoptr(VeilIntake) intake =
        !veil_file_is_stream(table->source) ? veil_intake_read(&request, job, NULL) : NULL;
    return intake != NULL && g_str_equal(intake->marks.fingerprint, fingerprint)
               ? g_steal_pointer(&intake)
               : NULL;
}

static VeilIntake *read_copy(const VeilReportSource *source, const VeilRanges *ranges,
                             const VeilTable *table, VeilJob *job)
{
    g_autoptr(VeilIntake) intake = g_atomic_rc_box_new0(VeilIntake);
    intake->misfits = veil_misfits_new();
    VeilDeclaration declaration = {.ranges = ranges, .misfits = intake->misfits};
    if (veil_table_find_column(table, source->outcome, &declaration.outcome, NULL))
        intake->rows = veil_table_declare(table, &declaration, job, NULL);
    return intake->rows != NULL ? g_steal_pointer(&intake) : NULL;
}

gboolean veil_report_source_read(VeilReportSource *source, const VeilCohort *cohort,
                                 const char *fingerprint, VeilJob *job, GError **error)
{
    g_autoptr(VeilRanges) ranges = make_ranges(source);
    g_autoptr(VeilIntake) intake = read_file(source, ranges, cohort, fingerprint, job);
    const VeilSourceMatch match = intake != NULL ? VEIL_SOURCE_SAME : VEIL_SOURCE_COPY;
    if (intake == NULL)
        intake = read_copy(source, ranges, cohort->table, job);
    /* A column may have been renamed since. */
    if (intake != NULL && intake->rows->dictionary->rows->len == source->dictionary->rows->len) {
        source->intake = g_steal_pointer(&intake);
        source->match = match;
    }
    return veil_job_check(job, error);
}

gboolean veil_report_sources_declare_alike(const VeilReportSource *a, const VeilReportSource *b)
{
    g_autofree char *first = veil_ranges_to_csv(a->dictionary);
    g_autofree char *second = veil_ranges_to_csv(b->dictionary);
    return g_str_equal(first, second) && g_str_equal(a->outcome, b->outcome) &&
           g_strv_equal((const char *const *)a->classes, (const char *const *)b->classes);
}
