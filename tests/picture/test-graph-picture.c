#include "draw/coverage.h"
#include "graph/nearest.h"
#include "picture/graph-figure.h"
#include "support/support.h"

#include <glib/gstdio.h>
#include <math.h>

#define PATIENTS 120
#define SIDE 400

/* Patients along a line, whose outcome changes every `run`. The first has none. */
static VeilCohort *new_cohort(guint32 classes, guint32 run)
{
    g_auto(VeilMatrix) features = veil_matrix_new(PATIENTS, 1);
    gint32 labels[PATIENTS];
    for (guint32 i = 0; i < PATIENTS; i++) {
        features.cells[i] = (float)i;
        labels[i] = i > 0 ? (gint32)(i / run % classes) : VEIL_NO_LABEL;
    }
    g_autoptr(VeilGraph) graph = veil_graph_new_nearest(features, 2, NULL, NULL);
    return veil_cohort_new_from_parts(features, labels, classes, graph, VEIL_GRAPH_NEAREST, 2);
}

static VeilPositions *lay_out(const VeilCohort *cohort)
{
    return veil_lay_out(&(VeilLayoutRequest){.graph = cohort->graph, .features = cohort->features},
                        NULL, NULL);
}

static guint32 pixel_at(cairo_surface_t *image, double x, double y)
{
    cairo_surface_flush(image);
    return ((guint32 *)cairo_image_surface_get_data(image))[(int)y * SIDE + (int)x];
}

static void test_patients_are_drawn_where_they_are_found(void)
{
    g_autoptr(VeilCohort) cohort = new_cohort(2, 60);
    g_autoptr(VeilPositions) positions = lay_out(cohort);
    VeilGraphPicture picture = {.cohort = cohort,
                                .positions = positions,
                                .theme = veil_theme_make(VEIL_THEME_DARK, 14),
                                .size = {SIDE, SIDE},
                                .camera = {1.5, 30, -20}};
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE, SIDE);
    cairo_t *cr = cairo_create(image);
    g_assert_true(veil_graph_picture_draw(&picture, cr, NULL, NULL));

    VeilPlacement at = veil_graph_picture_place(&picture);
    guint seen = 0;
    for (guint32 i = 1; i < PATIENTS; i++) {
        double x = at.x + at.scale * positions->points[i].x;
        double y = at.y + at.scale * positions->points[i].y;
        g_assert_cmpuint(veil_graph_picture_find(&picture, x, y), ==, i);
        if (x < 0 || y < 0 || x >= SIDE || y >= SIDE)
            continue;
        double blue = 255 * veil_theme_colour(&picture.theme, cohort->labels[i]).blue;
        g_assert_cmpfloat_with_epsilon(pixel_at(image, x, y) & 0xff, blue, 3);
        seen++;
    }
    g_assert_cmpuint(seen, >, 10);
    g_assert_cmpuint(veil_graph_picture_find(&picture, -900, 0), ==, VEIL_NO_PATIENT);

    for (guint32 i = 0; i < 2; i++) {
        veil_graph_picture_highlight(&picture, cr, i);
        veil_graph_readout_draw(&picture, cr, i);
    }
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(image);
}

static void test_coverage_clips_and_never_saturates(void)
{
    g_autoptr(VeilCoverage) coverage = veil_coverage_new(SIDE, SIDE);
    veil_coverage_add_line(coverage, (VeilLine){-1e6, -1e6, 1e6, 1e6, 1, 0.2, 0});
    veil_coverage_add_line(coverage, (VeilLine){-5, 20, -9, 900, 1, 1, 0});
    for (int i = 0; i < 500; i++)
        veil_coverage_add_line(coverage, (VeilLine){10.5, 900, 10.5, -900, 1, 0.2, 0});
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE, SIDE);
    veil_coverage_paint(coverage, &(VeilColour){0, 0, 0}, image);
    guint32 single = pixel_at(image, SIDE - 1, SIDE - 1) >> 24;
    guint32 bundle = pixel_at(image, 10, 200) >> 24;
    g_assert_true(single > 20 && bundle > 2 * single && bundle < 200);
    g_assert_cmpuint(pixel_at(image, 0, 200) | pixel_at(image, 11, 200), ==, 0);
    cairo_surface_destroy(image);
}

static void test_sentences(void)
{
    const struct {
        guint32 classes;
        guint32 run;
        const char *verdict;
    } cases[] = {
        {2, 60, "say a lot"},         {2, 3, "say something"}, {2, 2, "too close to call"},
        {2, 1, "different outcomes"}, {1, 1, "Too few"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(VeilCohort) cohort = new_cohort(cases[i].classes, cases[i].run);
        g_autofree char *sentence = veil_graph_describe_homophily(cohort);
        veil_assert_contains(sentence, cases[i].verdict);
    }
}

static void test_legend_keeps_to_its_rows(void)
{
    g_autoptr(VeilCohort) cohort = new_cohort(40, 3);
    VeilTheme theme = veil_theme_make(VEIL_THEME_LIGHT, 14);
    double row = veil_graph_legend_draw(cohort, NULL, &theme, 1e5, 2);
    g_assert_cmpfloat(veil_graph_legend_draw(cohort, NULL, &theme, SIDE, 2), ==, 2 * row);
    g_assert_cmpfloat(veil_graph_legend_draw(cohort, NULL, &theme, SIDE, 99), >, 4 * row);
}

static void test_exports(void)
{
    g_autoptr(VeilCohort) cohort = new_cohort(12, 10);
    g_autoptr(VeilPositions) positions = lay_out(cohort);
    g_autoptr(VeilFigure) figure = veil_graph_figure_new(cohort, positions);
    for (VeilFigureFormat format = 0; format < VEIL_FIGURE_FORMAT_COUNT; format++) {
        g_autofree char *path = veil_test_scratch_path(veil_figure_format_suffix(format));
        g_assert_true(veil_figure_export_as(figure, path, format, NULL, NULL));
        GStatBuf file;
        g_assert_no_errno(g_stat(path, &file));
        g_assert_cmpuint(file.st_mode & 0777, ==, 0600);

        g_autofree char *contents = NULL;
        g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
        if (format == VEIL_FIGURE_SVG)
            g_assert_null(strstr(contents, "<image"));
        if (format == VEIL_FIGURE_CSV) {
            g_auto(GStrv) lines = g_strsplit(g_strchomp(contents), "\n", -1);
            g_assert_cmpuint(g_strv_length(lines), ==, PATIENTS + 1);
            veil_assert_contains(lines[1], "not private");
        }
    }
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/graph-picture/patients", test_patients_are_drawn_where_they_are_found);
    g_test_add_func("/graph-picture/coverage", test_coverage_clips_and_never_saturates);
    g_test_add_func("/graph-picture/sentences", test_sentences);
    g_test_add_func("/graph-picture/legend", test_legend_keeps_to_its_rows);
    g_test_add_func("/graph-picture/exports", test_exports);
    return g_test_run();
}
