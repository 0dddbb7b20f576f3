/* A document whose text, tables and figures flow over A4 pages, and are written as a PDF with an
 * outline, vector figures and text that can be selected. Text is never markup. */
#pragma once

#include "base/job.h"
#include "draw/figure.h"

typedef struct VeilDocument VeilDocument;

/* What is printed at the foot of each of a document's pages, beside its number. */
typedef struct {
    const char *title;
    const char *mark; /* a line above the title; may be NULL */
    gboolean mark_is_warning;
    gboolean is_unnumbered; /* so that its pages tell nothing of the parts before it */
} VeilDocumentFooter;

VeilDocument *veil_document_new(VeilDocumentFooter footer);
void veil_document_free(VeilDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilDocument, veil_document_free)

typedef enum {
    VEIL_TEXT_TITLE, /* this and the next two enter the outline, and stay with what follows */
    VEIL_TEXT_HEADING,
    VEIL_TEXT_SUBHEADING,
    VEIL_TEXT_INTRODUCTION, /* body text that stays with what follows */
    VEIL_TEXT_BODY,
    VEIL_TEXT_SMALL,
    VEIL_TEXT_NOTE, /* this and the next two lie on a tinted ground */
    VEIL_TEXT_WARNING,
    VEIL_TEXT_CODE,
} VeilTextRole;

/* So many characters surely fit on a line of code. */
#define VEIL_DOCUMENT_CODE_WIDTH 92

void veil_document_add(VeilDocument *document, VeilTextRole role, const char *text);
void veil_document_printf(VeilDocument *document, VeilTextRole role, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* An item of a list. `label` is such as "•" or "[1]". */
void veil_document_add_item(VeilDocument *document, const char *label, const char *text);

/* A bold term with its value beside it. Several in a row make a table. */
void veil_document_add_fact(VeilDocument *document, const char *term, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* A term like a fact's, beside a line to write on for each of `captions`, which end in NULL. */
void veil_document_add_blanks(VeilDocument *document, const char *term,
                              const char *const *captions);

typedef struct {
    const char *heading;
    double weight; /* its width, against the others' */
    gboolean is_numeric;
} VeilDocumentColumn;

/* The headings are repeated on every page that the rows reach. A row has a text for each column. */
void veil_document_begin_table(VeilDocument *document, const VeilDocumentColumn *columns,
                               guint count);
void veil_document_add_row(VeilDocument *document, const char *const *texts);

/* Numbers the figure, and shrinks one that is taller than a page. `caption` may be NULL. */
void veil_document_add_figure(VeilDocument *document, const VeilFigure *figure,
                              const char *caption);

/* What was added last stays on one page with what comes next. */
void veil_document_keep_with_next(VeilDocument *document);

/* Lets all that `other` holds flow on after what is there. */
void veil_document_append(VeilDocument *document, const VeilDocument *other);

void veil_document_break_page(VeilDocument *document);

guint veil_document_count_pages(const VeilDocument *document);

/* The page, from 1, of the first heading with this text, or 0. It is settled once all that the
 * heading stays with has been added. */
guint veil_document_find_heading(const VeilDocument *document, const char *heading);

/* One PDF of `parts`, each starting a page and keeping its own footer, numbered throughout. */
GBytes *veil_documents_render(VeilDocument *const *parts, guint count, const char *title,
                              VeilJob *job, GError **error);
