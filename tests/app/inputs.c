#include "inputs.h"

#include "collection/collection-file.h"
#include "graph/simple.h"
#include "support/support.h"

#include <zip.h>

#define OFFICE "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
#define MAIN "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
#define LINKS(links)                                                                               \
    "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>" links   \
    "</Relationships>"
#define LINK(id, type, target)                                                                     \
    "<Relationship Id='" id "' Type='" OFFICE "/" type "' Target='" target "'/>"
#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NUMBER "<c><v>%d</v></c>"

char *veil_input_write_workbook(void)
{
    // clang-format off
    g_autoptr(GString) sheet = g_string_new(
        "<worksheet xmlns='" MAIN "'><sheetData>"
        "<row>" TEXT("Ward 7, spring audit") "</row><row/>"
        "<row>" TEXT("Patient ID") TEXT("Age") TEXT("Sex") TEXT("CRP &lt;mg/L&gt;")
                TEXT("Bed") TEXT("Outcome") "</row>");
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int row = 0; row < 137; row++) {
        const int age = g_rand_int_range(random, 40, 90);
        const int crp = g_rand_int_range(random, 1, 60) + (row % 3 == 0 ? 30 : 0);
        g_string_append_printf(
            sheet, "<row>" TEXT("W7-%03d") NUMBER TEXT("%s") NUMBER NUMBER TEXT("%s") "</row>",
            row, age, row % 2 ? "F" : "M", crp, 1 + row % 23, row % 3 == 0 ? "readmitted" : "home");
    }
    g_string_append(sheet, "</sheetData></worksheet>");
    const char *const parts[][2] = {
        {"_rels/.rels", LINKS(LINK("a", "officeDocument", "xl/workbook.xml"))},
        {"xl/_rels/workbook.xml.rels", LINKS(LINK("b", "worksheet", "worksheets/sheet1.xml"))},
        {"xl/workbook.xml", "<workbook xmlns='" MAIN "' xmlns:r='" OFFICE "'><sheets>"
                            "<sheet name='Admissions' sheetId='1' r:id='b'/></sheets></workbook>"},
        {"xl/worksheets/sheet1.xml", sheet->str},
    };
    // clang-format on
    char *path = veil_test_scratch_path("ward.xlsx");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        zip_file_add(archive, parts[i][0],
                     zip_source_buffer(archive, parts[i][1], strlen(parts[i][1]), 0), 0);
    g_assert_cmpint(zip_close(archive), ==, 0);
    return path;
}

char *veil_input_write_rings(const char *name, guint32 count)
{
    g_autoptr(VeilCollection) rings = veil_collection_new(name);
    for (guint32 size = 6; size < 6 + count; size++) {
        g_autofree VeilEdge *edges = g_new(VeilEdge, size + 1);
        for (guint32 i = 0; i < size; i++)
            edges[i] = (VeilEdge){i, (i + 1) % size};
        edges[size] = (VeilEdge){0, 3};
        veil_collection_add(rings, veil_graph_new_simple(size, edges, size + 1));
    }
    char *path = veil_test_scratch_path(name);
    g_assert_true(veil_collection_save(rings, path, NULL));
    return path;
}

char *veil_input_write_clinic(const char *name, guint count)
{
    static const char *const wards[] = {"A&E", "<ICU>", "Süd", ""};
    g_autoptr(GString) table = g_string_new("patient_id,age,pulse <min>,ward,outcome\n");
    for (guint i = 0; i < count; i++)
        g_string_append_printf(table, "P%u,%u,%u.5,%s,%s\n", i, 31 + i * 7 % 47,
                               60 + i * 11 % 29 + (i % 3 ? 0 : 15), wards[i % 4],
                               i % 3 ? "well" : "ill");
    return veil_test_write_file(name, table->str, -1);
}

char *veil_input_write_clinic_ranges(void)
{
    return veil_test_write_file("ranges.csv",
                                "column,min,max,categories\noutcome,,,well|ill\nage,0,110,\n"
                                "pulse <min>,20,220,\nward,,,A&E|<ICU>|Süd\n",
                                -1);
}
