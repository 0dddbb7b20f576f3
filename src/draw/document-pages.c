/* From a document's strips to pages, and from those to a PDF. */
#include "base/error.h"
#include "base/i18n.h"
#include "draw/document-strips.h"
#include "draw/document.h"

#include <cairo-pdf.h>

#define FOOTER_TOP (VEIL_PAGE_MARGIN + VEIL_BODY_HEIGHT + 16)
#define FOOTER_SCALE 0.82

typedef struct {
    const VeilStrip *strip;
    guint page; /* from 0 */
    double top;
} Place;

/* ---- Pagination ---- */

/* Of the strip at `first` with those that it must stay with. */
static double measure_chain(const GArray *strips, guint first)
{
    double height = 0;
    for (guint i = first; i < strips->len; i++) {
        const VeilStrip *strip = &g_array_index(strips, VeilStrip, i);
        if (i > first && strip->starts_page)
            break;
        height += strip->height + (i > first ? strip->gap : 0);
        if (!strip->keeps_next)
            break;
    }
    return height;
}

static GArray *paginate(const VeilDocument *document)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
    const GArray *strips = document->strips;
    guint page = 0;
    double top = 0;
    for (guint i = 0; i < strips->len; i++) {
        const VeilStrip *strip = &g_array_index(strips, VeilStrip, i);
        const gboolean starts_chain = i == 0 || !strip[-1].keeps_next;
        double needed = starts_chain ? measure_chain(strips, i) : strip->height;
        if (needed > VEIL_BODY_HEIGHT)
            needed = strip->height;
        if (top > 0 && (strip->starts_page || top + strip->gap + needed > VEIL_BODY_HEIGHT)) {
            page++;
            top = 0;
            if (strip->header != VEIL_UNSET) {
                const Place header = {&g_array_index(strips, VeilStrip, strip->header), page, 0};
                g_array_append_val(places, header);
                top = header.strip->height;
            }
        } else if (top > 0) {
            top += strip->gap;
        }
        const Place place = {strip, page, top};
        g_array_append_val(places, place);
        top += strip->height;
    }
    return places;
}

guint veil_document_count_pages(const VeilDocument *document)
{
    g_autoptr(GArray) places = paginate(document);
    return places->len > 0 ? g_array_index(places, Place, places->len - 1).page + 1 : 0;
}

guint veil_document_find_heading(const VeilDocument *document, const char *heading)
{
    g_autoptr(GArray) places = paginate(document);
    for (guint i = 0; i < places->len; i++) {
        const Place *place = &g_array_index(places, Place, i);
        if (g_strcmp0(place->strip->outline, heading) == 0)
            return place->page + 1;
    }
    return 0;
}

/* ---- Drawing ---- */

typedef struct {
    cairo_t *cr;
    guint page; /* from 1 */
    guint page_count;
    GString *pdf;
    VeilJob *job;
} Printer;

static void draw_rule(cairo_t *cr, double y, VeilColour colour, double thickness)
{
    veil_draw_set_colour(cr, colour, 1);
    cairo_rectangle(cr, 0, y - thickness, VEIL_BODY_WIDTH, thickness);
    cairo_fill(cr);
}

static void draw_strip(cairo_t *cr, const VeilStrip *strip)
{
    /* Tints overlap a little, or viewers would show a seam between two lines. */
    if (strip->tint != NULL)
        draw_rule(cr, strip->height, *strip->tint, strip->height + 0.6);
    if (strip->is_underlined)
        draw_rule(cr, strip->height, (VeilColour){0.85, 0.85, 0.86}, 0.4);
    for (guint i = 0; i < strip->runs->len; i++) {
        const VeilRun *run = &g_array_index(strip->runs, VeilRun, i);
        const VeilTheme theme = veil_document_theme(run->is_code);
        veil_draw_set_colour(cr, run->colour, 1);
        veil_draw_text(cr, &theme, run->text, run->x, run->y, run->style);
        cairo_rectangle(cr, run->x, run->y - 0.7 * VEIL_BODY_TYPE, run->rule, 0.5);
        cairo_fill(cr);
    }
    if (strip->figure != NULL) {
        const VeilTheme theme = veil_theme_make(VEIL_THEME_PRINT, VEIL_FIGURE_TYPE);
        const double scale = strip->figure_scale;
        cairo_translate(cr, (1 - scale) * VEIL_BODY_WIDTH / 2, 0);
        cairo_scale(cr, scale, scale);
        veil_figure_draw(strip->figure, cr, VEIL_BODY_WIDTH, strip->height / scale, &theme);
    }
}

/* Only once every page is there: Cairo aborts on an entry whose page is missing. */
static void add_outline(cairo_surface_t *surface, VeilDocument *const *parts, guint count)
{
    int parent = CAIRO_PDF_OUTLINE_ROOT;
    guint first_page = 1;
    for (guint i = 0; i < count; i++) {
        g_autoptr(GArray) places = paginate(parts[i]);
        for (guint j = 0; j < places->len; j++) {
            const Place *place = &g_array_index(places, Place, j);
            if (place->strip->outline == NULL)
                continue;
            /* Cairo reads the position in the C locale, so it has no decimals. */
            g_autofree char *link = g_strdup_printf("page=%u pos=[0 %d]", first_page + place->page,
                                                    (int)(VEIL_PAGE_MARGIN + place->top - 12));
            const gboolean is_child = place->strip->is_outline_child;
            const int entry =
                cairo_pdf_surface_add_outline(surface, is_child ? parent : CAIRO_PDF_OUTLINE_ROOT,
                                              place->strip->outline, link, 0);
            parent = is_child ? parent : entry;
        }
        first_page += veil_document_count_pages(parts[i]);
    }
}

static void finish_page(Printer *printer, const VeilDocument *document)
{
    cairo_t *cr = printer->cr;
    const VeilTheme theme = veil_document_theme(FALSE);
    const VeilColour colour =
        document->mark_is_warning ? VEIL_DOCUMENT_ALERT : VEIL_DOCUMENT_ACCENT;
    cairo_save(cr);
    cairo_translate(cr, VEIL_PAGE_MARGIN, FOOTER_TOP);
    draw_rule(cr, 0, colour, 0.8);
    double top = 4;
    if (document->mark != NULL) {
        const VeilTextStyle style = {FOOTER_SCALE, .max_width = VEIL_BODY_WIDTH, .wraps = TRUE,
                                     .bold = TRUE};
        top += veil_draw_text(cr, &theme, document->mark, 0, top, style).height + 2;
    }
    g_autofree char *number =
        g_strdup_printf(_("Page %u of %u"), printer->page, printer->page_count);
    veil_draw_set_colour(cr, theme.muted, 1);
    veil_draw_text(cr, &theme, document->title, 0, top,
                   (VeilTextStyle){FOOTER_SCALE, .max_width = 0.75 * VEIL_BODY_WIDTH});
    if (!document->is_unnumbered)
        veil_draw_text(cr, &theme, number, VEIL_BODY_WIDTH, top,
                       (VeilTextStyle){FOOTER_SCALE, .anchor_x = 1});
    cairo_restore(cr);
    cairo_show_page(cr);
    printer->page++;
}

static gboolean print_part(Printer *printer, const VeilDocument *document, GError **error)
{
    g_autoptr(GArray) places = paginate(document);
    for (guint i = 0; i < places->len; i++) {
        const Place *place = &g_array_index(places, Place, i);
        if (!veil_job_check(printer->job, error))
            return FALSE;
        cairo_save(printer->cr);
        cairo_translate(printer->cr, VEIL_PAGE_MARGIN, VEIL_PAGE_MARGIN + place->top);
        draw_strip(printer->cr, place->strip);
        cairo_restore(printer->cr);
        if (i + 1 == places->len || place[1].page != place->page) {
            finish_page(printer, document);
            veil_job_advance(printer->job, 1);
        }
    }
    return TRUE;
}

/* Returning a write error is the only way to stop Cairo while it compresses a large picture. */
static cairo_status_t append_to_pdf(void *data, const unsigned char *bytes, unsigned int length)
{
    const Printer *printer = data;
    g_string_append_len(printer->pdf, (const char *)bytes, length);
    return veil_job_check(printer->job, NULL) ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

GBytes *veil_documents_render(VeilDocument *const *parts, guint count, const char *title,
                              VeilJob *job, GError **error)
{
    g_autoptr(GString) pdf = g_string_new(NULL);
    Printer printer = {.page = 1, .pdf = pdf, .job = job};
    for (guint i = 0; i < count; i++)
        printer.page_count += veil_document_count_pages(parts[i]);
    veil_job_begin_stage(job, _("Drawing the pages"), printer.page_count);

    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        append_to_pdf, &printer, VEIL_PAGE_WIDTH, VEIL_PAGE_HEIGHT);
    g_autofree char *valid_title = g_utf8_make_valid(title, -1);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, valid_title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Graphveil");
    printer.cr = cairo_create(surface);
    veil_figure_set_job(printer.cr, job);
    gboolean is_done = TRUE;
    for (guint i = 0; i < count && is_done; i++)
        is_done = print_part(&printer, parts[i], error);
    const cairo_status_t drawing = cairo_status(printer.cr);
    cairo_destroy(printer.cr);
    if (is_done && drawing == CAIRO_STATUS_SUCCESS && veil_job_check(job, NULL))
        add_outline(surface, parts, count);
    cairo_surface_finish(surface);
    const cairo_status_t status =
        drawing != CAIRO_STATUS_SUCCESS ? drawing : cairo_surface_status(surface);
    cairo_surface_destroy(surface);

    is_done = is_done && veil_job_check(job, error);
    if (is_done && status != CAIRO_STATUS_SUCCESS)
        is_done = veil_fail(error, VEIL_ERROR_OUTPUT, _("Cannot draw the document: %s."),
                            cairo_status_to_string(status));
    return is_done ? g_string_free_to_bytes(g_steal_pointer(&pdf)) : NULL;
}
