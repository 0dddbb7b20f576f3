/* Who bears the risk of a membership attack, on the population graph. */
#include "audit/membership-figures.h"
#include "base/i18n.h"
#include "base/number.h"
#include "picture/graph-figure.h"
#include "picture/graph-sheet.h"

#include <math.h>

/* Markers grow and deepen with exposure, so either cue is enough. */
typedef struct {
    double least;
    double size;
    VeilColour on_light;
    VeilColour on_dark;
} Band;

static const Band bands[] = {
    {0, 0.85, {0.68, 0.72, 0.77}, {0.42, 0.45, 0.5}},
    {0.7, 1.05, {0.96, 0.73, 0.25}, {0.62, 0.36, 0.55}},
    {0.8, 1.2, {0.87, 0.36, 0.1}, {0.95, 0.47, 0.25}},
    {0.9, 1.45, {0.5, 0.05, 0.25}, {1, 0.88, 0.4}},
};

enum {
    BAND_COUNT = G_N_ELEMENTS(bands)
};

typedef struct {
    VeilMembership *audit;
    guint index;
} Subject;

/* BAND_COUNT for a patient who was not attacked. */
static guint find_band(float exposure)
{
    if (isnan(exposure))
        return BAND_COUNT;
    guint band = 0;
    while (band + 1 < BAND_COUNT && exposure >= (float)bands[band + 1].least)
        band++;
    return band;
}

static void draw_marker(cairo_t *cr, const VeilTheme *theme, const Band *band, double x, double y,
                        double radius)
{
    cairo_new_path(cr);
    veil_draw_marker_path(cr, 0, x, y, band->size * radius);
    veil_draw_set_colour(cr, theme->background, 1);
    veil_draw_set_line(cr, 0, 0.3 * radius);
    cairo_stroke_preserve(cr);
    veil_draw_set_colour(cr, theme->kind == VEIL_THEME_DARK ? band->on_dark : band->on_light, 1);
    cairo_fill(cr);
}

gboolean veil_exposure_picture_draw(const VeilGraphPicture *picture, const float *exposure,
                                    cairo_t *cr, VeilJob *job, GError **error)
{
    /* Without outcomes the graph is grey, and colour is left to mean exposure. */
    VeilCohort unlabelled = *picture->cohort;
    g_autofree gint32 *labels = g_new(gint32, unlabelled.patient_count);
    for (guint32 patient = 0; patient < unlabelled.patient_count; patient++)
        labels[patient] = VEIL_NO_LABEL;
    unlabelled.labels = labels;
    VeilGraphPicture grey = *picture;
    grey.cohort = &unlabelled;
    if (!veil_graph_picture_draw(&grey, cr, job, error))
        return FALSE;

    const VeilPlacement at = veil_graph_picture_place(picture);
    const double radius = veil_graph_picture_get_radius(picture);
    for (guint band = 0; exposure != NULL && band < BAND_COUNT; band++)
        for (guint32 patient = 0; patient < unlabelled.patient_count; patient++) {
            if (find_band(exposure[patient]) != band)
                continue;
            if (!veil_job_check(job, error))
                return FALSE;
            const VeilPoint point = picture->positions->points[patient];
            draw_marker(cr, &picture->theme, &bands[band], at.x + at.scale * point.x,
                        at.y + at.scale * point.y, radius);
        }
    return TRUE;
}

static char *name_band(guint band)
{
    if (band == 0)
        return g_strdup_printf(_("Exposure under %s"), veil_number_show(bands[1].least, 2).text);
    const double most = band + 1 < BAND_COUNT ? bands[band + 1].least : 1;
    /* Translators: a range of numbers. */
    return g_strdup_printf(_("%s to %s"), veil_number_show(bands[band].least, 2).text,
                           veil_number_show(most, 2).text);
}

double veil_exposure_legend_draw(cairo_t *cr, const VeilTheme *theme, double width)
{
    const double type = theme->type_size;
    const VeilTextStyle style = {.anchor_y = 0.5};
    double x = 0;
    double y = 0.8 * type;
    for (guint band = 0; band < BAND_COUNT; band++) {
        g_autofree char *name = name_band(band);
        const double needed = 1.4 * type + veil_measure_text(theme, name, style).width;
        if (x > 0 && x + needed > width) {
            x = 0;
            y += 1.6 * type;
        }
        if (cr != NULL) {
            draw_marker(cr, theme, &bands[band], x + 0.55 * type, y, 0.28 * type);
            veil_draw_set_colour(cr, theme->ink, 1);
            veil_draw_text(cr, theme, name, x + 1.4 * type, y, style);
        }
        x += needed + 1.4 * type;
    }
    return y + 0.8 * type;
}

static double draw_legend(G_GNUC_UNUSED gconstpointer data, cairo_t *cr, const VeilTheme *theme,
                          double width)
{
    return veil_exposure_legend_draw(cr, theme, width);
}

static void draw_picture(gconstpointer data, const VeilGraphPicture *picture, cairo_t *cr)
{
    const Subject *subject = data;
    veil_exposure_picture_draw(picture, subject->audit->results[subject->index]->exposure, cr, NULL,
                               NULL);
}

static char *to_csv(gconstpointer data)
{
    const Subject *subject = data;
    return veil_membership_exposure_to_csv(subject->audit, subject->index);
}

static char *describe_patient(gconstpointer data, guint32 patient)
{
    const Subject *subject = data;
    const float *exposure = subject->audit->results[subject->index]->exposure;
    return g_strdup_printf(_("Exposure %s"),
                           veil_number_show(exposure != NULL ? exposure[patient] : NAN, 2).text);
}

static void free_subject(gpointer data)
{
    Subject *subject = data;
    veil_result_unref(subject->audit);
    g_free(subject);
}

VeilFigure *veil_exposure_figure_new(gconstpointer data, guint index,
                                     const VeilPositions *positions)
{
    const VeilMembership *audit = data;
    static const VeilGraphSheetKind kind = {draw_legend, draw_picture, to_csv, free_subject,
                                            describe_patient};
    const VeilMembershipResult *result = audit->results[index];
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){veil_result_ref(audit), index};
    g_autofree char *model = veil_study_point_title(&result->point);
    const VeilGraphSheet sheet = {
        .kind = &kind,
        .data = subject,
        /* Translators: such as "mlp at ε = 1". */
        .title = g_strdup_printf(_("Who is exposed by %s"), model),
        .finding = veil_membership_describe_exposure(audit, index),
        .key = veil_graph_describe_links(result->cohort),
    };
    return veil_graph_sheet_into_figure(sheet, result->cohort, positions);
}
