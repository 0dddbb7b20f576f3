#include "base/error.h"
#include "draw/document.h"
#include "support/pdf.h"
#include "support/support.h"

static GStrv print(VeilDocument *const *parts, guint count)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) pdf = veil_documents_render(parts, count, "A (title) \\ \xff", NULL, &error);
    g_assert_no_error(error);
    g_autofree char *path = veil_test_write_file("document.pdf", g_bytes_get_data(pdf, NULL),
                                                 (gssize)g_bytes_get_size(pdf));
    return veil_test_read_pdf(path);
}

static void test_long_text_loses_nothing(void)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (guint i = 0; i < 2500; i++)
        g_string_append_printf(words, "w%u ", i);
    g_autoptr(VeilDocument) document = veil_document_new((VeilDocumentFooter){.title = "Foot"});
    /* A note would rather stay on one page. */
    veil_document_add(document, VEIL_TEXT_NOTE, words->str);
    g_auto(GStrv) pages = print(&document, 1);
    g_assert_cmpuint(g_strv_length(pages), >, 2);
    g_assert_cmpuint(g_strv_length(pages), ==, veil_document_count_pages(document));

    g_autofree char *all = g_strjoinv(" ", pages);
    const char *place = all;
    for (guint i = 0; i < 2500; i++) {
        g_autofree char *word = g_strdup_printf("w%u ", i);
        place = strstr(place, word);
        g_assert_nonnull(place);
    }
}

static void test_tables_repeat_headings_and_parts_keep_footers(void)
{
    g_autoptr(VeilDocument) first =
        veil_document_new((VeilDocumentFooter){"One", "Secret", TRUE, FALSE});
    const VeilDocumentColumn columns[] = {{"Name", 2, FALSE}, {"Count", 1, TRUE}};
    veil_document_begin_table(first, columns, 2);
    for (guint i = 0; i < 60; i++)
        veil_document_add_row(first, (const char *[]){"row", "7"});
    g_autoptr(VeilDocument) second = veil_document_new((VeilDocumentFooter){.title = "Two"});
    veil_document_add(second, VEIL_TEXT_HEADING, "<b>Fine</b> & (efficient) \\ ε \xff");
    veil_document_add(second, VEIL_TEXT_BODY, "");

    g_auto(GStrv) pages = print((VeilDocument *[]){first, second}, 2);
    g_assert_cmpuint(g_strv_length(pages), ==, 3);
    for (guint i = 0; i < 2; i++) {
        g_assert_true(g_str_has_prefix(pages[i], "Name Count row 7"));
        veil_assert_contains(pages[i], "Secret");
    }
    veil_assert_contains(pages[2], "<b>Fine</b> & (efficient) \\ ε");
    veil_assert_contains(pages[2], "Two Page 3 of 3");
    g_assert_null(strstr(pages[2], "Secret"));
}

static void test_a_heading_stays_with_its_text(void)
{
    for (guint lines = 34; lines < 42; lines++) {
        g_autoptr(VeilDocument) document = veil_document_new((VeilDocumentFooter){.title = "Foot"});
        for (guint i = 0; i < lines; i++)
            veil_document_add(document, VEIL_TEXT_BODY, "line");
        veil_document_add(document, VEIL_TEXT_HEADING, "Heading");
        veil_document_add(document, VEIL_TEXT_BODY, "below");
        g_auto(GStrv) pages = print(&document, 1);
        veil_assert_contains(pages[g_strv_length(pages) - 1], "Heading below");
    }
}

static void stop_the_job(G_GNUC_UNUSED gconstpointer data, cairo_t *cr, G_GNUC_UNUSED double width,
                         G_GNUC_UNUSED double height, G_GNUC_UNUSED const VeilTheme *theme)
{
    veil_job_stop(veil_figure_get_job(cr));
}

static double be_short(G_GNUC_UNUSED gconstpointer data, G_GNUC_UNUSED double width,
                       G_GNUC_UNUSED const VeilTheme *theme)
{
    return 50;
}

static void test_stopping_in_mid_page(void)
{
    static const VeilFigureKind kind = {.draw = stop_the_job, .height_for_width = be_short};
    g_autoptr(VeilFigure) figure = veil_figure_new(&kind, NULL);
    g_autoptr(VeilDocument) document = veil_document_new((VeilDocumentFooter){.title = "Foot"});
    veil_document_add(document, VEIL_TEXT_HEADING, "First");
    veil_document_break_page(document);
    veil_document_add(document, VEIL_TEXT_HEADING, "Second");
    veil_document_add_figure(document, figure, "Caption");
    g_autoptr(VeilJob) job = veil_job_new(1);
    g_autoptr(GError) error = NULL;
    g_assert_null(veil_documents_render(&document, 1, "Title", job, &error));
    g_assert_error(error, VEIL_ERROR, VEIL_ERROR_STOPPED);
}

int main(int argc, char **argv)
{
    veil_test_init(&argc, &argv);
    g_test_add_func("/document/long-text", test_long_text_loses_nothing);
    g_test_add_func("/document/tables", test_tables_repeat_headings_and_parts_keep_footers);
    g_test_add_func("/document/heading", test_a_heading_stays_with_its_text);
    g_test_add_func("/document/stopping", test_stopping_in_mid_page);
    return g_test_run();
}
