/* One description of each setting serves the command line, the window and saved files.
 *
 * A table of VeilSetting, ended by a row without a name, describes the fields of a plain struct. */
#pragma once

#include <glib.h>

#define VEIL_UNSET G_MAXUINT
#define VEIL_MAX_LIST 64

typedef struct {
    guint count;
    double values[VEIL_MAX_LIST];
} VeilNumberList;

/* The field's type, and what it holds when the setting has no default and was not given. */
typedef enum {
    VEIL_SETTING_FLAG,        /* gboolean; FALSE */
    VEIL_SETTING_COUNT,       /* guint; VEIL_UNSET */
    VEIL_SETTING_SEED,        /* guint64; 0 */
    VEIL_SETTING_NUMBER,      /* double; NaN */
    VEIL_SETTING_CHOICE,      /* guint, an index; VEIL_UNSET */
    VEIL_SETTING_COUNT_LIST,  /* VeilNumberList; empty */
    VEIL_SETTING_NUMBER_LIST, /* VeilNumberList; empty */
    VEIL_SETTING_CHOICE_LIST, /* VeilNumberList of indices; empty */
    VEIL_SETTING_TEXT,        /* char *, owned; NULL */
    VEIL_SETTING_TEXTS,       /* GStrv, owned, which grows each time it is given; NULL */
} VeilSettingType;

typedef enum {
    VEIL_SETTING_ABOVE_MIN = 1 << 0, /* the bound itself is not allowed */
    VEIL_SETTING_BELOW_MAX = 1 << 1,
    VEIL_SETTING_INFINITE = 1 << 2, /* "inf" is allowed too */
    VEIL_SETTING_DISTINCT = 1 << 3, /* a list's repeated values count once */
} VeilSettingFlags;

typedef struct {
    const char *name; /* the long option, without its dashes */
    char short_name;
    VeilSettingType type;
    size_t offset;
    const char *fallback; /* the default, as it would be typed; NULL for none */
    double min;
    double max;
    VeilSettingFlags flags;
    const char *(*choice)(guint index);       /* NULL past the last */
    const char *(*choice_title)(guint index); /* in plain words, marked with N_(); may be NULL */
    const char *placeholder;                  /* such as "LIST", for --help */
    const char *title;                        /* this and `help` are marked with N_() */
    const char *help;
} VeilSetting;

/* Gives every field its default. `values` must hold nothing that needs freeing. */
void veil_settings_init(const VeilSetting *table, gpointer values);
void veil_settings_clear(const VeilSetting *table, gpointer values);
/* `into` must hold nothing that needs freeing. */
void veil_settings_copy(const VeilSetting *table, gconstpointer from, gpointer into);
gboolean veil_settings_equal(const VeilSetting *table, gconstpointer a, gconstpointer b);

/* NULL if the table has no such setting. */
const VeilSetting *veil_settings_find(const VeilSetting *table, const char *name);

/* Appends the options that differ from their defaults, quoted for a shell. */
void veil_settings_append_options(const VeilSetting *table, gconstpointer values, GString *command);

/* Checks `text` and stores it. On failure the field keeps its value. */
gboolean veil_setting_parse(const VeilSetting *setting, gpointer values, const char *text,
                            GError **error);

/* Back to the default. */
void veil_setting_reset(const VeilSetting *setting, gpointer values);

/* The texts that veil_setting_parse() would turn into this value: none if it is unset, and several
 * only for VEIL_SETTING_TEXTS. The caller frees them. */
GStrv veil_setting_print(const VeilSetting *setting, gconstpointer values);

/* The names of the choices, separated by commas. The caller frees them. */
char *veil_setting_list_choices(const VeilSetting *setting);
