#include "import/formats.h"

#include "base/file.h"
#include "base/i18n.h"
#include "import/compound.h"
#include "import/delimited.h"
#include "import/readers.h"
#include "io/bytes.h"
#include "io/decode.h"
#include "io/graph-text.h"
#include "table/graph-file.h"

static gboolean read_package(GBytes *bytes, VeilTable *table, VeilWorkbook *book)
{
    g_autoptr(VeilPackage) package = veil_package_open(bytes, book);
    if (package == NULL)
        return FALSE;
    if (veil_package_has(package, "content.xml")) {
        table->reading.format = "ods";
        return veil_ods_read(package, book);
    }
    table->reading.format = "xlsx";
    return veil_xlsx_read(package, book);
}

static gboolean read_compound(GBytes *bytes, VeilTable *table, VeilWorkbook *book)
{
    table->reading.format = "xls";
    return veil_xls_read(bytes, table->settings.encoding, book);
}

static gboolean read_page(GBytes *text, VeilTable *table, VeilWorkbook *book)
{
    table->reading.format = "html";
    return veil_html_read(text, book);
}

static VeilGrid *read_workbook(gboolean (*read)(GBytes *, VeilTable *, VeilWorkbook *),
                               GBytes *bytes, VeilTable *table, GPtrArray *notes, VeilJob *job,
                               GError **error)
{
    g_autoptr(VeilWorkbook) book = veil_workbook_new(table, job);
    veil_job_begin_stage(job, _("Reading the workbook"), 0);
    if (!read(bytes, table, book))
        veil_workbook_refuse_damaged(book);
    return veil_workbook_finish(book, notes, error);
}

static VeilGrid *read_text(GBytes *bytes, VeilTable *table, GPtrArray *notes, VeilJob *job,
                           GError **error)
{
    g_autoptr(GBytes) text =
        veil_decode_text(bytes, table->name, table->settings.encoding, &table->reading.encoding,
                         veil_table_is_read_strictly(table) ? NULL : notes, job, error);
    if (text == NULL)
        return NULL;
    const char *graph_format = veil_graph_text_find_format(text, table->name);
    /* Any line may look like the start of GML, even one in a patient's note. */
    if (graph_format != NULL && veil_table_is_read_strictly(table) &&
        g_str_equal(graph_format, "gml") && !veil_file_has_suffix(table->name, ".gml"))
        graph_format = NULL;
    if (graph_format != NULL)
        return veil_graph_file_read(table, text, graph_format, job, error);
    if (veil_html_has_table(text))
        return read_workbook(read_page, text, table, notes, job, error);
    if (!veil_decode_check_plain(text, table->name, error))
        return NULL;
    if (veil_arff_is_arff(text)) {
        table->reading.format = "arff";
        return veil_arff_read(text, table->name, job, error);
    }
    table->reading.format = "text";
    VeilGrid *grid = veil_delimited_read_table(text, table, job, error);
    if (grid != NULL)
        table->reading.separator = grid->separator;
    return grid;
}

static VeilGrid *read_unpacked(GBytes *bytes, VeilTable *table, GPtrArray *notes, VeilJob *job,
                               GError **error)
{
    if (veil_package_is_zip(bytes))
        return read_workbook(read_package, bytes, table, notes, job, error);
    if (veil_compound_is_compound(bytes))
        return read_workbook(read_compound, bytes, table, notes, job, error);
    if (veil_readstat_recognises(bytes))
        return veil_readstat_read(bytes, table, notes, job, error);
    return read_text(bytes, table, notes, job, error);
}

VeilGrid *veil_formats_read(GBytes *bytes, VeilTable *table, GPtrArray *notes, VeilJob *job,
                            GError **error)
{
    g_autoptr(GBytes) unpacked = veil_bytes_unpack(bytes, table->name, job, error);
    VeilGrid *grid = unpacked != NULL ? read_unpacked(unpacked, table, notes, job, error) : NULL;
    if (grid != NULL && table->settings.sheet != NULL && table->reading.sheets == NULL)
        g_ptr_array_add(notes, g_strdup(_("The file has no sheets, so the choice of one (--sheet) "
                                          "was not used.")));
    return grid;
}
