/* Rows of cells as a file holds them, titles and footnotes included. A reader of any format fills
 * one; finding the header and the columns' types starts from it. */
#pragma once

#include "base/job.h"
#include "base/settings.h"

/* Room beyond the limits for a header, titles and footnotes, or columns that are not features. */
#define VEIL_GRID_SPARE 1000U

typedef struct {
    guint32 first_cell;
    guint32 cell_count; /* as written, blank cells included */
    guint32 width;      /* up to the last cell that is not blank */
    guint32 filled;     /* cells that are not blank */
    guint32 line;       /* from 1 */
} VeilGridRow;

/* What a file of statistics or ARFF says about one of its columns. */
typedef struct {
    guint type;          /* a VeilColumnType, or VEIL_UNSET to guess */
    char *description;   /* or NULL */
    GHashTable *codes;   /* the code behind each cell that shows a label */
    GHashTable *labels;  /* the label of each cell that shows a code */
    GHashTable *missing; /* the cells that mean missing */
    GHashTable *values;  /* those that never do, though they be spelt NA */

    /* From the file's dictionary alone, whichever values occur. A project does not keep these. */
    gboolean holds_numbers;
    GPtrArray *categories;    /* in the file's order */
    GPtrArray *missing_codes; /* each a value, or a span such as 97..99 */
} VeilDeclaredColumn;

typedef struct {
    GString *text;  /* every cell, each ended by a zero byte */
    GArray *starts; /* guint32: where each cell starts in `text` */
    GArray *rows;   /* VeilGridRow; blank rows are not kept */
    char separator; /* of delimited text; it hints at the decimal mark */
    /* VeilDeclaredColumn, or NULL. If present, the first row names the columns and every other is a
     * patient. */
    GPtrArray *declared;
} VeilGrid;

VeilGrid *veil_grid_new(void);
void veil_grid_free(VeilGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VeilGrid, veil_grid_free)

/* Adds UTF-8 text, less its padding, to the row under way. */
void veil_grid_add_cell(VeilGrid *grid, const char *text, size_t length);
void veil_grid_end_row(VeilGrid *grid, guint32 line);

/* Each keeps a cell's contents and returns their start, which many cells may share; 0 is blank.
 * A number that a file holds as such is exact: no decimal mark or unit is looked for in it. */
guint32 veil_grid_store_text(VeilGrid *grid, const char *text, size_t length);
guint32 veil_grid_store_number(VeilGrid *grid, double value);

static inline void veil_grid_add_stored(VeilGrid *grid, guint32 start)
{
    g_array_append_val(grid->starts, start);
}

#define VEIL_GRID_EXACT_MARK '\1'

/* Whether `cell` lies in the grid and was stored as a number. The mark then comes before it. */
static inline gboolean veil_grid_is_exact(const VeilGrid *grid, const char *cell)
{
    const guintptr start = (guintptr)cell - (guintptr)grid->text->str;
    return start > 0 && start < grid->text->len && cell[-1] == VEIL_GRID_EXACT_MARK;
}

/* Declares the next column. The grid owns the result. */
VeilDeclaredColumn *veil_grid_declare_column(VeilGrid *grid);

/* NULL if the file says nothing about the column. */
static inline VeilDeclaredColumn *veil_grid_declared(const VeilGrid *grid, guint32 column)
{
    return grid->declared != NULL && column < grid->declared->len ? grid->declared->pdata[column]
                                                                  : NULL;
}

static inline const VeilGridRow *veil_grid_row(const VeilGrid *grid, guint32 row)
{
    return &g_array_index(grid->rows, VeilGridRow, row);
}

/* In delimited text, as many as were written; elsewhere, up to the last that is not blank. */
static inline guint32 veil_grid_count_cells(const VeilGrid *grid, guint32 row)
{
    const VeilGridRow *cells = veil_grid_row(grid, row);
    return grid->separator != '\0' ? cells->cell_count : cells->width;
}

/* Blank past the row's end. */
static inline const char *veil_grid_cell(const VeilGrid *grid, guint32 row, guint32 column)
{
    const VeilGridRow *cells = veil_grid_row(grid, row);
    if (column >= cells->width)
        return "";
    return grid->text->str + g_array_index(grid->starts, guint32, cells->first_cell + column);
}

/* The commonest `cell_count` above 1, and how many rows have it; 1 and 0 if no row has two cells.
 */
guint32 veil_grid_usual_cell_count(const VeilGrid *grid, guint32 *row_count);

/* Refuses more patients than the limit. `name` is the file's. */
gboolean veil_check_patient_limit(guint32 count, const char *name, GError **error);

/* Refuses a table of this shape, with `text_size` bytes in its cells, if it is past a limit or free
 * memory could not hold it. */
gboolean veil_check_table_size(guint64 rows, guint64 columns, guint64 text_size, const char *name,
                               GError **error);
