#include "draw/document.h"

#include "base/i18n.h"
#include "draw/document-strips.h"

#include <math.h>

#define LEADING 1.42
#define CELL_PADDING 5.0
#define TERM_WIDTH 136.0
#define TABLE_SCALE 0.9

enum {
    MAX_HEADING_LINES = 3
};

static const VeilColour cool = {0.92, 0.955, 0.98};
static const VeilColour warm = {0.995, 0.945, 0.89};
static const VeilColour grey = {0.95, 0.95, 0.955};

/* How a block of lines looks. */
typedef struct {
    double scale;
    double gap;
    double padding; /* above the first line and below the last */
    const VeilColour *tint;
    gboolean is_bold;
    gboolean is_underlined;
    gboolean stays_whole; /* on one page, if it fits on any */
    gboolean keeps_next;
    gboolean is_code;
} Look;

static const Look looks[] = {
    [VEIL_TEXT_TITLE] = {.scale = 2, .is_bold = TRUE, .stays_whole = TRUE, .keeps_next = TRUE},
    [VEIL_TEXT_HEADING] = {1.4, 20, .is_bold = TRUE, .stays_whole = TRUE, .keeps_next = TRUE},
    [VEIL_TEXT_SUBHEADING] = {1.08, 12, .is_bold = TRUE, .stays_whole = TRUE, .keeps_next = TRUE},
    [VEIL_TEXT_INTRODUCTION] = {1, 7, .stays_whole = TRUE, .keeps_next = TRUE},
    [VEIL_TEXT_BODY] = {1, .gap = 7},
    [VEIL_TEXT_SMALL] = {0.86, .gap = 5},
    [VEIL_TEXT_NOTE] = {1, 9, 7, &cool, .stays_whole = TRUE},
    [VEIL_TEXT_WARNING] = {1, 9, 7, &warm, .stays_whole = TRUE},
    [VEIL_TEXT_CODE] = {0.84, 5, 5, &grey, .stays_whole = TRUE, .is_code = TRUE},
};

/* Text that wraps in a column of a block. */
typedef struct {
    const char *text;
    double x;
    double width;
    gboolean is_bold;
    gboolean is_numeric;
    VeilColour colour;
} Cell;

VeilTheme veil_document_theme(gboolean is_code)
{
    VeilTheme theme = veil_theme_make(VEIL_THEME_PRINT, VEIL_BODY_TYPE);
    if (is_code)
        g_strlcpy(theme.family, "DejaVu Sans Mono,Monospace", sizeof theme.family);
    return theme;
}

static void clear_run(gpointer data)
{
    g_free(((VeilRun *)data)->text);
}

static void clear_strip(gpointer data)
{
    VeilStrip *strip = data;
    g_array_unref(strip->runs);
    g_clear_pointer(&strip->figure, veil_figure_unref);
    g_free(strip->outline);
}

VeilDocument *veil_document_new(VeilDocumentFooter footer)
{
    VeilDocument *document = g_new0(VeilDocument, 1);
    document->title = g_strdup(footer.title);
    document->mark = g_strdup(footer.mark);
    document->mark_is_warning = footer.mark_is_warning;
    document->is_unnumbered = footer.is_unnumbered;
    document->strips = g_array_new(FALSE, FALSE, sizeof(VeilStrip));
    g_array_set_clear_func(document->strips, clear_strip);
    document->columns = g_array_new(FALSE, FALSE, sizeof(VeilDocumentColumn));
    return document;
}

void veil_document_free(VeilDocument *document)
{
    g_free(document->title);
    g_free(document->mark);
    g_array_unref(document->strips);
    g_array_unref(document->columns);
    g_free(document);
}

static VeilStrip *get_strip(const VeilDocument *document, guint index)
{
    return &g_array_index(document->strips, VeilStrip, index);
}

/* Valid until the next is added. */
static VeilStrip *add_strip(VeilDocument *document, VeilStrip strip)
{
    strip.runs = g_array_new(FALSE, FALSE, sizeof(VeilRun));
    g_array_set_clear_func(strip.runs, clear_run);
    strip.header = VEIL_UNSET;
    strip.starts_page = document->wants_break;
    document->wants_break = document->was_fact = FALSE;
    g_array_append_val(document->strips, strip);
    return get_strip(document, document->strips->len - 1);
}

static VeilTextStyle get_style(const Look *look, const Cell *cell)
{
    return (VeilTextStyle){.scale = look->scale,
                           .anchor_x = cell->is_numeric ? 1 : 0,
                           .anchor_y = 0.5,
                           .bold = look->is_bold || cell->is_bold};
}

static GStrv wrap(const Look *look, const Cell *cell)
{
    const VeilTheme theme = veil_document_theme(look->is_code);
    VeilTextStyle style = get_style(look, cell);
    style.max_width = cell->width;
    return veil_wrap_text(&theme, cell->text, style);
}

static void add_run(VeilStrip *strip, const Look *look, const Cell *cell, const char *line,
                    double y)
{
    const VeilRun run = {
        .text = g_strdup(line),
        .x = cell->is_numeric ? cell->x + cell->width : cell->x,
        .y = y,
        .style = get_style(look, cell),
        .colour = cell->colour,
        .is_code = look->is_code,
    };
    g_array_append_val(strip->runs, run);
}

static double get_line_height(const Look *look)
{
    return LEADING * VEIL_BODY_TYPE * look->scale;
}

/* A strip for each line, so that a block of any length can be broken. Returns the first's index. */
static guint add_block(VeilDocument *document, const Look *look, const Cell *cells, guint count)
{
    const guint first = document->strips->len;
    const double height = get_line_height(look);
    for (guint i = 0; i < count; i++) {
        g_auto(GStrv) lines = wrap(look, &cells[i]);
        for (guint line = 0; lines[line] != NULL; line++) {
            const double above = line == 0 ? look->padding : 0;
            if (first + line == document->strips->len)
                add_strip(document, (VeilStrip){.height = above + height, .tint = look->tint});
            add_run(get_strip(document, first + line), look, &cells[i], lines[line],
                    above + height / 2);
        }
    }
    const guint last = document->strips->len - 1;
    /* No line is left alone at the foot or the head of a page. */
    for (guint i = first; i < last; i++)
        get_strip(document, i)->keeps_next = look->stays_whole || i == first || i + 1 == last;
    get_strip(document, first)->gap = look->gap;
    get_strip(document, last)->height += look->padding;
    get_strip(document, last)->keeps_next = look->keeps_next;
    get_strip(document, last)->is_underlined = look->is_underlined;
    return first;
}

void veil_document_add(VeilDocument *document, VeilTextRole role, const char *text)
{
    const Look *look = &looks[role];
    const double inset = look->tint != NULL ? 9 : 0;
    Cell cell = {text, inset, .width = VEIL_BODY_WIDTH - 2 * inset};
    if (role == VEIL_TEXT_SMALL)
        cell.colour = veil_document_theme(FALSE).muted;
    else if (role <= VEIL_TEXT_HEADING)
        cell.colour = VEIL_DOCUMENT_ACCENT;
    VeilStrip *first = get_strip(document, add_block(document, look, &cell, 1));
    if (role <= VEIL_TEXT_SUBHEADING) {
        first->outline = g_utf8_make_valid(text, -1);
        first->is_outline_child = role == VEIL_TEXT_SUBHEADING;
    }
}

void veil_document_printf(VeilDocument *document, VeilTextRole role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    veil_document_add(document, role, text);
}

void veil_document_add_item(VeilDocument *document, const char *label, const char *text)
{
    const double indent = g_utf8_strlen(label, -1) > 1 ? 28 : 14;
    const Cell cells[] = {{label, 2, .width = indent},
                          {text, indent, .width = VEIL_BODY_WIDTH - indent}};
    add_block(document, &(Look){.scale = 1, .gap = 3}, cells, G_N_ELEMENTS(cells));
}

void veil_document_add_fact(VeilDocument *document, const char *term, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Look look = {1, document->was_fact ? 0 : 5, 3, .is_underlined = TRUE,
                       .stays_whole = TRUE};
    const Cell cells[] = {{term, 0, TERM_WIDTH - 2 * CELL_PADDING, .is_bold = TRUE},
                          {value, TERM_WIDTH, .width = VEIL_BODY_WIDTH - TERM_WIDTH}};
    add_block(document, &look, cells, G_N_ELEMENTS(cells));
    document->was_fact = TRUE;
}

void veil_document_add_blanks(VeilDocument *document, const char *term, const char *const *captions)
{
    const guint count = g_strv_length((GStrv)captions);
    const gboolean has_captions = captions[0][0] != '\0';
    const Look look = {1, has_captions || !document->was_fact ? 5 : 0, has_captions ? 9 : 3,
                       .stays_whole = TRUE};
    const Cell cell = {term, 0, TERM_WIDTH - 2 * CELL_PADDING, .is_bold = TRUE};
    add_block(document, &look, &cell, 1);
    VeilStrip *strip = get_strip(document, document->strips->len - 1);
    const double gap = 2 * CELL_PADDING;
    const double width = (VEIL_BODY_WIDTH - TERM_WIDTH + gap) / count;
    for (guint i = 0; i < count; i++) {
        const Cell blank = {.x = TERM_WIDTH + i * width,
                            .colour = veil_document_theme(FALSE).muted};
        add_run(strip, &looks[VEIL_TEXT_SMALL], &blank, captions[i],
                strip->height - look.padding + 0.7 * VEIL_BODY_TYPE);
        g_array_index(strip->runs, VeilRun, strip->runs->len - 1).rule = width - gap;
    }
    document->was_fact = TRUE;
}

/* A cell without text for each of the table's columns. The caller frees them. */
static Cell *place_cells(const GArray *columns)
{
    double total = 0;
    for (guint i = 0; i < columns->len; i++)
        total += g_array_index(columns, VeilDocumentColumn, i).weight;
    Cell *cells = g_new(Cell, columns->len);
    double left = 0;
    for (guint i = 0; i < columns->len; i++) {
        const VeilDocumentColumn *column = &g_array_index(columns, VeilDocumentColumn, i);
        const double width = VEIL_BODY_WIDTH * column->weight / total;
        cells[i] = (Cell){.x = left + CELL_PADDING,
                          .width = fmax(width - 2 * CELL_PADDING, 1),
                          .is_numeric = column->is_numeric};
        left += width;
    }
    return cells;
}

void veil_document_begin_table(VeilDocument *document, const VeilDocumentColumn *columns,
                               guint count)
{
    g_array_set_size(document->columns, 0);
    g_array_append_vals(document->columns, columns, count);
    document->header = document->strips->len;

    /* One strip of a bounded height, since it is repeated. */
    const Look look = {.scale = TABLE_SCALE, .padding = 3, .is_bold = TRUE};
    const double height = get_line_height(&look);
    VeilStrip *strip =
        add_strip(document, (VeilStrip){.gap = 8, .tint = &grey, .keeps_next = TRUE});
    g_autofree Cell *cells = place_cells(document->columns);
    for (guint i = 0; i < count; i++) {
        cells[i].text = columns[i].heading;
        g_auto(GStrv) lines = wrap(&look, &cells[i]);
        for (guint line = 0; lines[line] != NULL && line < MAX_HEADING_LINES; line++) {
            const gboolean is_cut = line + 1 == MAX_HEADING_LINES && lines[line + 1] != NULL;
            add_run(strip, &look, &cells[i], is_cut ? "…" : lines[line],
                    look.padding + (line + 0.5) * height);
            strip->height = fmax(strip->height, (line + 1) * height + 2 * look.padding);
        }
    }
}

void veil_document_add_row(VeilDocument *document, const char *const *texts)
{
    const Look look = {TABLE_SCALE, 0, 1.8, .is_underlined = TRUE, .stays_whole = TRUE};
    g_autofree Cell *cells = place_cells(document->columns);
    for (guint i = 0; i < document->columns->len; i++)
        cells[i].text = texts[i];
    const guint first = add_block(document, &look, cells, document->columns->len);
    for (guint i = first; i < document->strips->len; i++)
        get_strip(document, i)->header = document->header;
}

void veil_document_add_figure(VeilDocument *document, const VeilFigure *figure, const char *caption)
{
    const VeilTheme theme = veil_theme_make(VEIL_THEME_PRINT, VEIL_FIGURE_TYPE);
    const double height = veil_figure_get_height(figure, VEIL_BODY_WIDTH, &theme);
    /* The rest of the page is for a heading and the caption. */
    const double scale = fmin(1, 0.8 * VEIL_BODY_HEIGHT / height);
    add_strip(document, (VeilStrip){.gap = 6,
                                    .height = scale * height,
                                    .figure = veil_figure_ref(figure),
                                    .figure_scale = scale,
                                    .keeps_next = caption != NULL});
    if (caption == NULL)
        return;
    g_autofree char *label = g_strdup_printf(_("Figure %u"), ++document->figure_count);
    const double indent = fmax(60, 0.72 * VEIL_BODY_TYPE * (double)g_utf8_strlen(label, -1));
    const Cell cells[] = {{label, 0, indent, .is_bold = TRUE},
                          {caption, indent, .width = VEIL_BODY_WIDTH - indent}};
    add_block(document, &(Look){.scale = 1, .gap = 2, .stays_whole = TRUE}, cells,
              G_N_ELEMENTS(cells));
}

void veil_document_keep_with_next(VeilDocument *document)
{
    get_strip(document, document->strips->len - 1)->keeps_next = TRUE;
}

void veil_document_append(VeilDocument *document, const VeilDocument *other)
{
    const guint offset = document->strips->len;
    for (guint i = 0; i < other->strips->len; i++) {
        VeilStrip strip = *get_strip(other, i);
        g_array_ref(strip.runs);
        strip.figure = strip.figure != NULL ? veil_figure_ref(strip.figure) : NULL;
        strip.outline = g_strdup(strip.outline);
        strip.header += strip.header != VEIL_UNSET ? offset : 0;
        g_array_append_val(document->strips, strip);
    }
}

void veil_document_break_page(VeilDocument *document)
{
    document->wants_break = TRUE;
}
