#include "picture/colouring.h"

#include "base/i18n.h"
#include "base/number.h"
#include "table/numbers.h"

#include <math.h>

enum {
    SCALE_STEPS = 32,
    MAX_SAMPLE = 4000,
};

/* ---- Marks ---- */

/* The middle 96% of the values, so that one outlier does not leave everybody else one colour. */
static void fit_scale(VeilColouring *colouring, double least, double most)
{
    const VeilVariable *variable = colouring->variable;
    const guint32 count = variable->cohort->patient_count;
    g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint32 patient = 0; patient < count; patient += count / MAX_SAMPLE + 1) {
        const double value = veil_variable_get(variable, patient);
        if (!isnan(value))
            g_array_append_val(sample, value);
    }
    g_array_sort(sample, veil_compare_numbers);
    colouring->low = variable->low;
    colouring->high = variable->high;
    if (!(colouring->low < colouring->high) && sample->len > 0) {
        colouring->low = g_array_index(sample, double, sample->len / 50);
        colouring->high = g_array_index(sample, double, sample->len - 1 - sample->len / 50);
    }
    if (!(colouring->low < colouring->high)) {
        colouring->low = least;
        colouring->high = most;
    }
    colouring->has_lower = least < colouring->low;
    colouring->has_higher = most > colouring->high;
}

static void mark_numbers(VeilColouring *colouring)
{
    const guint32 count = colouring->variable->cohort->patient_count;
    double least = INFINITY;
    double most = -INFINITY;
    for (guint32 patient = 0; patient < count; patient++) {
        const double value = veil_variable_get(colouring->variable, patient);
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    fit_scale(colouring, least, most);
    colouring->mark_count = SCALE_STEPS;
    colouring->marks = g_new(gint32, count);
    for (guint32 patient = 0; patient < count; patient++) {
        const double value = veil_variable_get(colouring->variable, patient);
        const double step =
            SCALE_STEPS * (value - colouring->low) / (colouring->high - colouring->low);
        colouring->marks[patient] =
            isnan(value) ? -1 : (gint32)(isnan(step) ? 0 : CLAMP(step, 0, SCALE_STEPS - 1));
    }
}

VeilColouring *veil_colouring_new(const VeilVariable *variable)
{
    VeilColouring *colouring = g_atomic_rc_box_new0(VeilColouring);
    colouring->variable = veil_variable_ref(variable);
    colouring->mark_count = variable->level_count;
    colouring->marks = variable->levels;
    if (veil_colouring_is_scale(colouring))
        mark_numbers(colouring);
    for (guint32 patient = 0; patient < variable->cohort->patient_count; patient++)
        colouring->missing_count += colouring->marks[patient] < 0;
    return colouring;
}

static void clear_colouring(VeilColouring *colouring)
{
    if (veil_colouring_is_scale(colouring))
        g_free(colouring->marks);
    veil_variable_unref(colouring->variable);
}

VEIL_DEFINE_SHARED(VeilColouring, veil_colouring, clear_colouring)

/* ---- Markers ---- */

/* Viridis (van der Walt and Smith), without the end that would vanish into the background, and
 * turned so that high values stand out most. */
static VeilColour colour_step(const VeilTheme *theme, gint32 step)
{
    static const VeilColour stops[] = {
        {0.267, 0.005, 0.329}, {0.279, 0.175, 0.483}, {0.230, 0.322, 0.546},
        {0.173, 0.449, 0.558}, {0.128, 0.567, 0.551}, {0.158, 0.684, 0.502},
        {0.369, 0.789, 0.383}, {0.678, 0.864, 0.190}, {0.993, 0.906, 0.144},
    };
    const double share = step / (SCALE_STEPS - 1.0);
    const double place = theme->kind == VEIL_THEME_DARK ? 1.6 + 6.4 * share : 6.8 * (1 - share);
    const int below = MIN((int)place, (int)G_N_ELEMENTS(stops) - 2);
    const VeilColour a = stops[below];
    const VeilColour b = stops[below + 1];
    const double mix = place - below;
    return (VeilColour){a.red + mix * (b.red - a.red), a.green + mix * (b.green - a.green),
                        a.blue + mix * (b.blue - a.blue)};
}

void veil_colouring_draw_marker(const VeilColouring *colouring, cairo_t *cr, const VeilTheme *theme,
                                gint32 mark, double x, double y, double radius)
{
    const gboolean is_scale = veil_colouring_is_scale(colouring);
    cairo_new_path(cr);
    if (mark < 0) {
        veil_draw_set_colour(cr, theme->muted, 1);
        veil_draw_set_line(cr, 0, 0.45 * radius);
        veil_draw_marker_path(cr, 0, x, y, 0.75 * radius);
        cairo_stroke(cr);
        return;
    }
    /* When the colours run out, they come round again with other shapes. */
    veil_draw_marker_path(cr, is_scale ? 0 : mark + mark / VEIL_PALETTE_SIZE, x, y, radius);
    if (radius > 0.14 * theme->type_size) {
        veil_draw_set_colour(cr, theme->background, 1);
        veil_draw_set_line(cr, 0, 0.36 * radius);
        cairo_stroke_preserve(cr);
    }
    veil_draw_set_colour(cr, is_scale ? colour_step(theme, mark) : veil_theme_colour(theme, mark),
                         1);
    cairo_fill(cr);
}

/* ---- The legend ---- */

/* Entries flow along rows, as words do. */
typedef struct {
    const VeilColouring *colouring;
    cairo_t *cr; /* NULL to measure */
    const VeilTheme *theme;
    double width;
    double x;
    guint row;
} Pen;

static double get_middle(const Pen *pen)
{
    return (pen->row + 0.5) * 1.6 * pen->theme->type_size;
}

static void write_text(Pen *pen, const char *text, VeilColour colour, gboolean bold)
{
    const VeilTextStyle style = {.anchor_y = 0.5,
                                 .max_width = MIN(16 * pen->theme->type_size, pen->width / 2),
                                 .bold = bold};
    if (pen->cr != NULL) {
        veil_draw_set_colour(pen->cr, colour, 1);
        veil_draw_text(pen->cr, pen->theme, text, pen->x, get_middle(pen), style);
    }
    pen->x += veil_measure_text(pen->theme, text, style).width + 0.35 * pen->theme->type_size;
}

static void write_entry(Pen *pen, gint32 mark, guint32 count)
{
    const VeilVariable *variable = pen->colouring->variable;
    const double type = pen->theme->type_size;
    const char *missing =
        variable->levels == variable->cohort->labels ? _("No outcome") : _("No value");
    g_autofree char *number = g_strdup_printf("(%s)", veil_number_show_count(count).text);
    if (pen->cr != NULL)
        veil_colouring_draw_marker(pen->colouring, pen->cr, pen->theme, mark, pen->x + 0.5 * type,
                                   get_middle(pen), 0.34 * type);
    pen->x += 1.25 * type;
    write_text(pen, mark >= 0 ? variable->level_names[mark] : missing, pen->theme->ink, FALSE);
    write_text(pen, number, pen->theme->muted, FALSE);
}

/* Moves to the next row if the entry, and `kept` after it, would not fit. FALSE past `max_rows`. */
static gboolean make_room(Pen *pen, gint32 mark, guint32 count, double kept, guint max_rows)
{
    Pen trial = *pen;
    trial.cr = NULL;
    write_entry(&trial, mark, count);
    if (pen->x == 0 || trial.x + kept <= pen->width)
        return TRUE;
    if (pen->row + 1 == max_rows)
        return FALSE;
    pen->x = 0;
    pen->row++;
    return TRUE;
}

static void write_levels(Pen *pen, guint max_rows)
{
    const VeilColouring *colouring = pen->colouring;
    const guint32 levels = colouring->mark_count;
    g_autofree guint32 *counts = g_new0(guint32, (size_t)levels + 1);
    for (guint32 patient = 0; patient < colouring->variable->cohort->patient_count; patient++)
        counts[colouring->marks[patient] >= 0 ? (guint32)colouring->marks[patient] : levels]++;

    const guint32 entries = levels + (counts[levels] > 0);
    const double type = pen->theme->type_size;
    for (guint32 entry = 0; entry < entries; entry++) {
        const gint32 mark = entry < levels ? (gint32)entry : -1;
        const double kept = pen->row + 1 == max_rows && entry + 1 < entries ? 8 * type : 0;
        if (!make_room(pen, mark, counts[entry], kept, max_rows)) {
            const guint left = entries - entry;
            g_autofree char *more =
                g_strdup_printf(ngettext("and %u more", "and %u more", left), left);
            write_text(pen, more, pen->theme->muted, FALSE);
            return;
        }
        write_entry(pen, mark, counts[entry]);
        pen->x += type;
    }
}

static void write_end(Pen *pen, double value, const char *sign)
{
    g_autofree char *number = veil_variable_show_number(pen->colouring->variable, value);
    g_autofree char *text = g_strconcat(sign, number, NULL);
    write_text(pen, text, pen->theme->ink, FALSE);
}

static void write_scale(Pen *pen, guint max_rows)
{
    const VeilColouring *colouring = pen->colouring;
    const double type = pen->theme->type_size;
    if (colouring->missing_count < colouring->variable->cohort->patient_count) {
        write_end(pen, colouring->low, colouring->has_lower ? "≤ " : "");
        const double length = CLAMP(pen->width - pen->x - 5 * type, 2 * type, 11 * type);
        for (gint32 step = 0; pen->cr != NULL && step < SCALE_STEPS; step++) {
            const double from =
                length * step / SCALE_STEPS; /* each lies under the next: no seams */
            cairo_rectangle(pen->cr, pen->x + from, get_middle(pen) - 0.35 * type, length - from,
                            0.7 * type);
            veil_draw_set_colour(pen->cr, colour_step(pen->theme, step), 1);
            cairo_fill(pen->cr);
        }
        pen->x += length + 0.4 * type;
        write_end(pen, colouring->high, colouring->has_higher ? "≥ " : "");
        pen->x += type;
    }
    if (colouring->missing_count > 0 && make_room(pen, -1, colouring->missing_count, 0, max_rows))
        write_entry(pen, -1, colouring->missing_count);
}

double veil_colouring_draw_legend(const VeilColouring *colouring, cairo_t *cr,
                                  const VeilTheme *theme, double width, guint max_rows)
{
    Pen pen = {colouring, cr, theme, width, 0, 0};
    if (colouring->marks != colouring->variable->cohort->labels) {
        write_text(&pen, colouring->variable->name, theme->ink, TRUE);
        pen.x += 0.6 * theme->type_size;
    }
    if (veil_colouring_is_scale(colouring))
        write_scale(&pen, max_rows);
    else
        write_levels(&pen, max_rows);
    return (pen.row + 1) * 1.6 * theme->type_size;
}
