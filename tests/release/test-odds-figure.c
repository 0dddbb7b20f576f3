#include "release/odds-figure.h"
#include "support/support.h"

#include <math.h>

static const VeilOdds usual = {.outcome = "diagnosis",
                               .positive = "malignant",
                               .missed = 0.12,
                               .missed_without_privacy = 0.04,
                               .flagged = 0.002,
                               .epsilon = 5,
                               .delta = 1.31e-4,
                               .false_alarms = 0.01};

static void test_words(void)
{
    g_autoptr(VeilFigure) figure = veil_odds_figure_new(&usual);
    g_autofree char *text = veil_figure_describe(figure);
    veil_assert_contains(text, "about 12 of 100 patients with diagnosis “malignant”");
    veil_assert_contains(text, "as many false alarms, a model without privacy misses 4.");
    veil_assert_contains(text, "flags about 1 of 100");
    veil_assert_contains(text, "1 in 100 outsiders can pick out at most 15 of 100");
    g_autofree char *csv = veil_figure_to_csv(figure);
    veil_assert_contains(csv, "diagnosis,malignant,0.12,0.04,0.002,5,0.000131,0.01,0.146");
}

/* The pixels of the tiles, which stand for the patients missed because of privacy. */
static guint count_tile_pixels(double missed)
{
    enum {
        WIDTH = 900,
        HEIGHT = 400
    };
    VeilOdds odds = usual;
    odds.missed = missed;
    g_autoptr(VeilFigure) figure = veil_odds_figure_new(&odds);
    const VeilTheme theme = veil_theme_make(VEIL_THEME_LIGHT, 14);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(surface);
    veil_figure_draw(figure, cr, WIDTH, HEIGHT, &theme);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_flush(surface);
    const guint32 *pixels = (gconstpointer)cairo_image_surface_get_data(surface);
    guint count = 0;
    for (guint i = 0; i < WIDTH * HEIGHT; i++)
        count += (pixels[i] & 0xffffff) == 0xd55e00;
    cairo_surface_destroy(surface);
    return count;
}

static void test_icons_are_counted(void)
{
    const double key = count_tile_pixels(0.04);
    const double twenty = count_tile_pixels(0.24) - key;
    g_assert_cmpfloat_with_epsilon((count_tile_pixels(0.64) - key) / twenty, 3, 0.1);
    g_assert_cmpuint(count_tile_pixels(0.01), ==, 0);
    g_assert_cmpuint(count_tile_pixels(NAN), ==, 0);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/odds-figure/words", test_words);
    g_test_add_func("/odds-figure/icons", test_icons_are_counted);
    return g_test_run();
}
