#include "import/styles.h"

enum {
    MAX_STYLES = 1 << 20,
    MAX_CODE_LENGTH = 1024,
    MAX_PADDING = 18,
};

VeilStyles veil_styles_new(void)
{
    return (VeilStyles){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                        g_array_new(FALSE, FALSE, sizeof(guint))};
}

void veil_styles_clear(VeilStyles *styles)
{
    g_clear_pointer(&styles->formats, g_hash_table_unref);
    g_clear_pointer(&styles->cell_styles, g_array_unref);
}

/* The part for positive numbers, in lower case, without its literal text, colours and locale. */
static char *keep_placeholders(const char *code)
{
    GString *kept = g_string_new(NULL);
    for (const char *at = code; *at != '\0' && *at != ';'; at++) {
        const gboolean is_elapsed = *at == '[' && at[1 + strspn(at + 1, "hHmMsS")] == ']';
        if (*at == '"' || (*at == '[' && !is_elapsed)) {
            at = strchr(at + 1, *at == '"' ? '"' : ']');
            if (at == NULL)
                break;
        } else if (strchr("\\_*", *at) != NULL) {
            at += at[1] != '\0';
        } else {
            g_string_append_c(kept, g_ascii_tolower(*at));
        }
    }
    g_string_replace(kept, "general", "#", 0);
    g_string_replace(kept, "standard", "#", 0);
    return g_string_free(kept, FALSE);
}

static VeilStyle read_code(const char *code)
{
    g_autofree char *start = g_strndup(code, MAX_CODE_LENGTH);
    g_autofree char *kept = keep_placeholders(start);
    const size_t zeros = strspn(kept, "0");
    /* Some writers leave a unit unquoted, as in 0.0 mmHg. */
    const gboolean starts_as_number = strcspn(kept, "0#?") < strcspn(kept, "dmyhs");
    if (!starts_as_number && strpbrk(kept, "dmyhs") != NULL) {
        const gboolean is_time = strpbrk(kept, "dy") == NULL && strpbrk(kept, "hs[") != NULL;
        return (VeilStyle){.kind = is_time ? VEIL_STYLE_TIME : VEIL_STYLE_DATE};
    }
    if (strchr(kept, '%') != NULL)
        return (VeilStyle){.kind = VEIL_STYLE_PERCENT};
    if (zeros > 1 && zeros <= MAX_PADDING && kept[zeros] == '\0')
        return (VeilStyle){VEIL_STYLE_PADDED, zeros};
    return (VeilStyle){.kind = VEIL_STYLE_NUMBER};
}

void veil_styles_add_format(VeilStyles *styles, guint format, const char *code)
{
    const VeilStyle style = read_code(code);
    if (g_hash_table_size(styles->formats) < MAX_STYLES)
        g_hash_table_insert(styles->formats, GUINT_TO_POINTER(format),
                            g_memdup2(&style, sizeof style));
}

void veil_styles_add_cell_style(VeilStyles *styles, guint format)
{
    if (styles->cell_styles->len < MAX_STYLES)
        g_array_append_val(styles->cell_styles, format);
}

/* ECMA-376 part 1, 18.8.30, with the East Asian and Thai ones. */
static VeilStyleKind find_built_in(guint format)
{
    static const struct {
        guint first;
        guint last;
        VeilStyleKind kind;
    } ranges[] = {
        {9, 10, VEIL_STYLE_PERCENT}, {14, 17, VEIL_STYLE_DATE}, {18, 21, VEIL_STYLE_TIME},
        {22, 22, VEIL_STYLE_DATE},   {27, 31, VEIL_STYLE_DATE}, {32, 33, VEIL_STYLE_TIME},
        {34, 36, VEIL_STYLE_DATE},   {45, 47, VEIL_STYLE_TIME}, {50, 58, VEIL_STYLE_DATE},
        {71, 81, VEIL_STYLE_DATE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (format >= ranges[i].first && format <= ranges[i].last)
            return ranges[i].kind;
    return VEIL_STYLE_NUMBER;
}

VeilStyle veil_styles_find(const VeilStyles *styles, guint cell_style)
{
    if (cell_style >= styles->cell_styles->len)
        return (VeilStyle){.kind = VEIL_STYLE_NUMBER};
    const guint format = g_array_index(styles->cell_styles, guint, cell_style);
    const VeilStyle *own = g_hash_table_lookup(styles->formats, GUINT_TO_POINTER(format));
    return own != NULL ? *own : (VeilStyle){.kind = find_built_in(format)};
}
