/* What a workbook's number formats say about the numbers in its cells. */
#pragma once

#include <glib.h>

typedef enum {
    VEIL_STYLE_NUMBER,
    VEIL_STYLE_DATE,
    VEIL_STYLE_TIME,
    VEIL_STYLE_PERCENT,
    VEIL_STYLE_PADDED, /* with leading zeros, as identifiers are */
} VeilStyleKind;

typedef struct {
    guint8 kind;   /* a VeilStyleKind */
    guint8 digits; /* to which it is padded */
} VeilStyle;

typedef struct {
    GHashTable *formats; /* the workbook's own VeilStyle for a format's number */
    GArray *cell_styles; /* guint: the format's number for each */
} VeilStyles;

VeilStyles veil_styles_new(void);
void veil_styles_clear(VeilStyles *styles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VeilStyles, veil_styles_clear)

/* `code` is such as "dd/mm/yyyy". Both ignore what lies beyond any real workbook's count. */
void veil_styles_add_format(VeilStyles *styles, guint format, const char *code);
void veil_styles_add_cell_style(VeilStyles *styles, guint format);

VeilStyle veil_styles_find(const VeilStyles *styles, guint cell_style);
