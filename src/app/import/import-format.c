#include "app/import/import-pane.h"
#include "app/widgets/choice-entry.h"
#include "base/i18n.h"

typedef enum {
    SHEET,
    HEADER,
    SEPARATOR,
    DECIMAL,
    ENCODING,
    FIELD_COUNT,
} Field;

static const char *const names[FIELD_COUNT] = {"sheet", "header", "separator", "decimal",
                                               "encoding"};

typedef struct {
    VeilImportPane pane;
    GtkWidget *rows[FIELD_COUNT];
    VeilChoiceEntry *entries[FIELD_COUNT];
    VeilChoiceEntry *missing;
} Pane;

static const VeilSetting *find_setting(Field field)
{
    return veil_settings_find(veil_table_settings, names[field]);
}

static void on_applied(Pane *self, VeilChoiceEntry *entry)
{
    VeilImportDraft *draft = self->pane.draft;
    Field field = 0;
    while (self->entries[field] != entry)
        field++;
    const char *text = veil_choice_entry_get_text(entry);
    g_autoptr(GError) error = NULL;
    if (*text == '\0')
        veil_setting_reset(find_setting(field), &draft->table);
    else if (!veil_setting_parse(find_setting(field), &draft->table, text, &error)) {
        veil_import_row_set_subtitle(self->rows[field], error->message);
        return;
    }
    veil_import_row_set_subtitle(self->rows[field], NULL);
    draft->is_relaid = TRUE;
    veil_import_draft_edited(draft);
}

/* Codes for one column hold a "=", and are edited with that column. */
static void on_missing_applied(Pane *self)
{
    GStrv *missing = &self->pane.draft->table.missing;
    for (guint i = *missing != NULL ? g_strv_length(*missing) : 0; *missing != NULL && i-- > 0;)
        if (strchr((*missing)[i], '=') == NULL)
            veil_texts_remove(missing, i);
    /* They go first, so that a column's own codes override them. */
    g_auto(GStrv) own = g_steal_pointer(missing);
    if (*veil_choice_entry_get_text(self->missing) != '\0')
        veil_texts_append(missing, veil_choice_entry_get_text(self->missing));
    for (char **codes = own; codes != NULL && *codes != NULL; codes++)
        veil_texts_append(missing, *codes);
    veil_import_draft_edited(self->pane.draft);
}

static char *name_mark(char mark)
{
    switch (mark) {
    case '\0':
        return NULL;
    case ',':
        return g_strdup(_("Comma"));
    case ';':
        return g_strdup(_("Semicolon"));
    case '.':
        return g_strdup(_("Point"));
    case '\t':
        return g_strdup(_("Tab"));
    case ' ':
        return g_strdup(_("Space"));
    default:
        return g_utf8_make_valid(&mark, 1);
    }
}

/* NULL if there is nothing to say about how the file was read. */
static char *describe_reading(const VeilTable *table, Field field)
{
    const VeilTableReading *reading = &table->reading;
    switch (field) {
    case SHEET:
        return g_strdup(reading->sheet);
    case HEADER:
        if (reading->header > 0)
            return g_strdup_printf(_("Line %u"), reading->header);
        return table->has_header ? NULL : g_strdup(_("No header"));
    case SEPARATOR:
        return name_mark(reading->separator);
    case DECIMAL:
        return name_mark(reading->decimal);
    default:
        return g_strdup(reading->encoding);
    }
}

static void show_settings(Pane *self)
{
    const VeilTableSettings *settings = &self->pane.draft->table;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        g_auto(GStrv) texts = veil_setting_print(find_setting(field), settings);
        veil_choice_entry_set_text(self->entries[field], texts[0]);
    }
    g_autoptr(GString) codes = g_string_new(NULL);
    for (char **list = settings->missing; list != NULL && *list != NULL; list++)
        if (strchr(*list, '=') == NULL)
            g_string_append_printf(codes, "%s%s", codes->len > 0 ? ", " : "", *list);
    veil_choice_entry_set_text(self->missing, codes->str);
}

static void show(gpointer data)
{
    Pane *self = data;
    const VeilTable *table = self->pane.draft->preview->file;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        g_autofree char *found = describe_reading(table, field);
        const gboolean is_set = *veil_choice_entry_get_text(self->entries[field]) != '\0';
        g_autofree char *guess =
            found != NULL && !is_set ? g_strdup_printf(_("Guessed: %s"), found) : NULL;
        veil_import_row_set_subtitle(self->rows[field], guess);
        gtk_widget_set_visible(self->rows[field], found != NULL || is_set || field == DECIMAL);
    }
    veil_choice_entry_offer(self->entries[SHEET], (const char *const *)table->reading.sheets, NULL);
}

static void on_edited(GtkWidget *box)
{
    Pane *self = veil_import_pane_get(box);
    if (self->pane.draft->is_replaced)
        show_settings(self);
}

static void offer_choices(Pane *self)
{
    const char *automatic = _("Automatic");
    veil_choice_entry_offer(
        self->entries[HEADER], (const char *[]){"", "1", "2", "3", "0", NULL},
        (const char *[]){automatic, _("Line 1"), _("Line 2"), _("Line 3"), _("No header"), NULL});
    veil_choice_entry_offer(
        self->entries[SEPARATOR], (const char *[]){"", ",", ";", "tab", "space", NULL},
        (const char *[]){automatic, _("Comma"), _("Semicolon"), _("Tab"), _("Space"), NULL});
    veil_choice_entry_offer(self->entries[DECIMAL], (const char *[]){"", "point", "comma", NULL},
                            (const char *[]){automatic, _("Point"), _("Comma"), NULL});
    veil_choice_entry_offer(
        self->entries[ENCODING],
        (const char *[]){"", "UTF-8", "Windows-1252", "Windows-1250", "Windows-1251", NULL},
        (const char *[]){automatic, _("Unicode (UTF-8)"), _("Western European"),
                         _("Central European"), _("Cyrillic"), NULL});
}

GtkWidget *veil_import_format_new(VeilImportDraft *draft)
{
    Pane *self = veil_import_pane_new(draft, sizeof(Pane), show);
    GtkListBox *list = veil_import_list_new();
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const char *title = _(find_setting(field)->title);
        VeilChoiceEntry *entry = self->entries[field] =
            veil_choice_entry_new(names[field], title, 16);
        veil_choice_entry_set_placeholder(entry, _("Automatic"));
        g_signal_connect_swapped(entry, "applied", G_CALLBACK(on_applied), self);
        self->rows[field] = veil_import_row_new(title, NULL, entry);
        gtk_list_box_append(list, self->rows[field]);
    }
    offer_choices(self);
    self->missing = veil_choice_entry_new("missing", _("Missing-value codes"), 20);
    veil_choice_entry_set_placeholder(self->missing, _("Such as -9999, unknown"));
    g_signal_connect_swapped(self->missing, "applied", G_CALLBACK(on_missing_applied), self);
    gtk_list_box_append(list, veil_import_row_new(_("Missing-value codes"),
                                                  _("For every column, beside blanks, NA and ?"),
                                                  self->missing));
    gtk_box_append(self->pane.box, GTK_WIDGET(list));
    g_signal_connect_object(draft, "edited", G_CALLBACK(on_edited), self->pane.box,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self->pane.box);
}
