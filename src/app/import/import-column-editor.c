#include "app/import/import-pane.h"
#include "app/widgets/choice-entry.h"
#include "app/widgets/label.h"
#include "base/i18n.h"
#include "table/cell.h"

#define CODE_KEY "veil-code"

enum {
    MAX_CODES = 8
};

typedef struct {
    VeilImportPane pane;
    guint32 column;
    GtkDropDown *type;
    GtkBox *codes;
} Editor;

const char *veil_import_name_type(guint type)
{
    return type == VEIL_COLUMN_NUMBER     ? _("Number")
           : type == VEIL_COLUMN_CATEGORY ? _("Category")
                                          : _("Text");
}

void veil_import_set_types(VeilImportDraft *draft, const gboolean *is_chosen, guint type)
{
    const VeilTable *file = draft->preview->file;
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) types = g_strv_builder_new();
    for (guint32 i = 0; i < file->column_count; i++)
        if (is_chosen[i])
            g_hash_table_add(chosen, file->columns[i].name);
    for (char **text = draft->table.types; text != NULL && *text != NULL; text++) {
        const char *equals = strrchr(*text, '=');
        g_autofree char *name = g_strndup(*text, equals != NULL ? equals - *text : 0);
        if (!g_hash_table_contains(chosen, name))
            g_strv_builder_add(types, *text);
    }
    for (guint32 i = 0; type != VEIL_UNSET && i < file->column_count; i++) {
        if (!is_chosen[i])
            continue;
        g_autofree char *text =
            g_strconcat(file->columns[i].name, "=", veil_column_type_name(type), NULL);
        g_strv_builder_add(types, text);
    }
    g_strfreev(draft->table.types);
    draft->table.types = g_strv_builder_end(types);
}

static char *print_item(Editor *self, const char *value)
{
    return g_strconcat(veil_import_draft_name(self->pane.draft, self->column), "=", value, NULL);
}

static void on_renamed(Editor *self, VeilChoiceEntry *entry)
{
    VeilImportDraft *draft = self->pane.draft;
    GStrv *renames = &draft->table.rename;
    for (guint i = *renames != NULL ? g_strv_length(*renames) : 0; *renames != NULL && i-- > 0;) {
        VeilCondition parts;
        if (veil_condition_parse(draft->preview->file, (*renames)[i], &parts, NULL) &&
            parts.column == self->column)
            veil_texts_remove(renames, i);
    }
    const char *name = veil_choice_entry_get_text(entry);
    g_autofree char *item = print_item(self, name);
    if (*name != '\0' && !g_str_equal(name, veil_import_draft_name(draft, self->column)))
        veil_texts_append(renames, item);
    veil_import_draft_edited(draft);
}

static void on_type_chosen(Editor *self)
{
    VeilImportDraft *draft = self->pane.draft;
    g_autofree gboolean *is_chosen = g_new0(gboolean, draft->preview->file->column_count);
    is_chosen[self->column] = TRUE;
    veil_import_set_types(draft, is_chosen, gtk_drop_down_get_selected(self->type));
    veil_import_draft_edited(draft);
}

static void mark_code(Editor *self, const char *code, gboolean is_missing)
{
    GStrv *missing = &self->pane.draft->table.missing;
    g_autofree char *real_code = g_strconcat("!", code, NULL);
    g_autofree char *as_missing = print_item(self, code);
    g_autofree char *as_real = print_item(self, real_code);
    for (guint i = *missing != NULL ? g_strv_length(*missing) : 0; *missing != NULL && i-- > 0;)
        if (g_str_equal((*missing)[i], as_missing) || g_str_equal((*missing)[i], as_real))
            veil_texts_remove(missing, i);
    veil_texts_append(missing, is_missing ? as_missing : as_real);
    veil_import_draft_edited(self->pane.draft);
}

static void on_code_toggled(Editor *self, GtkCheckButton *box)
{
    mark_code(self, g_object_get_data(G_OBJECT(box), CODE_KEY), gtk_check_button_get_active(box));
}

static void on_code_added(Editor *self, VeilChoiceEntry *entry)
{
    if (*veil_choice_entry_get_text(entry) != '\0')
        mark_code(self, veil_choice_entry_get_text(entry), TRUE);
    veil_choice_entry_set_text(entry, "");
}

/* A code's check box is never removed, so that unticking it can be undone. */
static void list_code(Editor *self, const char *code, gboolean is_missing)
{
    guint count = 0;
    for (GtkWidget *box = gtk_widget_get_first_child(GTK_WIDGET(self->codes)); box != NULL;
         box = gtk_widget_get_next_sibling(box))
        if (g_str_equal(g_object_get_data(G_OBJECT(box), CODE_KEY), code) || ++count == MAX_CODES)
            return;
    g_autofree char *shown = veil_cell_abridge(code);
    g_autofree char *label = g_strdup_printf(_("“%s” means missing"), shown);
    g_autofree char *name = g_strconcat("code-", code, NULL);
    GtkWidget *box = g_object_new(GTK_TYPE_CHECK_BUTTON, "name", name, "label", label, "active",
                                  is_missing, NULL);
    veil_import_name(box, label);
    g_object_set_data_full(G_OBJECT(box), CODE_KEY, g_strdup(code), g_free);
    g_signal_connect_swapped(box, "toggled", G_CALLBACK(on_code_toggled), self);
    gtk_box_append(self->codes, box);
}

static void show(gpointer data)
{
    Editor *self = data;
    const VeilImportDraft *draft = self->pane.draft;
    if (self->column >= draft->preview->file->column_count)
        return;
    for (char **code = draft->preview->file->columns[self->column].missing_codes; *code != NULL;
         code++)
        list_code(self, *code, TRUE);
    g_autofree char *start = print_item(self, "!");
    for (char **item = draft->table.missing; item != NULL && *item != NULL; item++)
        if (g_str_has_prefix(*item, start))
            list_code(self, *item + strlen(start), FALSE);
}

static void add_field(Editor *self, const char *title, gpointer control)
{
    GtkWidget *label = veil_label_new_line(title, "caption-heading", -1);
    gtk_box_append(self->pane.box, label);
    gtk_box_append(self->pane.box, control);
}

GtkWidget *veil_import_column_editor_new(VeilImportDraft *draft, guint32 column)
{
    Editor *self = veil_import_pane_new(draft, sizeof(Editor), show);
    const VeilColumn *own = &draft->preview->named->columns[column];
    const char *const types[] = {veil_import_name_type(VEIL_COLUMN_NUMBER),
                                 veil_import_name_type(VEIL_COLUMN_CATEGORY),
                                 veil_import_name_type(VEIL_COLUMN_TEXT), NULL};
    self->column = column;
    self->type = veil_import_drop_down_new("column_type", _("Type"), types);
    self->codes = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    VeilChoiceEntry *name = veil_choice_entry_new("column_name", _("Name"), 26);
    VeilChoiceEntry *code = veil_choice_entry_new("new_code", _("Add a missing-value code"), 26);
    veil_choice_entry_set_text(name, own->name);
    veil_choice_entry_set_placeholder(name, veil_column_get_file_name(own));
    veil_choice_entry_set_placeholder(code, _("Add a code, such as -9999"));
    gtk_drop_down_set_selected(self->type, own->type);
    g_signal_connect_swapped(name, "applied", G_CALLBACK(on_renamed), self);
    g_signal_connect_swapped(code, "applied", G_CALLBACK(on_code_added), self);
    g_signal_connect_swapped(self->type, "notify::selected", G_CALLBACK(on_type_chosen), self);

    gtk_box_set_spacing(self->pane.box, 6);
    add_field(self, _("Name"), name);
    add_field(self, _("Type"), self->type);
    add_field(self, _("Missing values"), self->codes);
    gtk_box_append(self->pane.box, GTK_WIDGET(code));
    show(self);
    return GTK_WIDGET(self->pane.box);
}
