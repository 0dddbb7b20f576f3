#include "lesson/glossary.h"

#include "base/i18n.h"
#include "cli/commands.h"
#include "cli/output.h"

static gboolean run(VeilInvocation *invocation, G_GNUC_UNUSED VeilJob *job,
                    G_GNUC_UNUSED GError **error)
{
    const char *query = invocation->operands != NULL ? invocation->operands[0] : NULL;
    g_autoptr(GPtrArray) terms = veil_glossary_search(query != NULL ? query : "");
    veil_json_begin_array(invocation->json, "terms");
    for (guint i = 0; i < terms->len; i++) {
        const VeilTerm *term = terms->pdata[i];
        g_string_append_printf(invocation->text, "%s [%s]\n", _(term->title), term->name);
        veil_text_append_paragraph(invocation->text, "  ", _(term->sentence));
        json_builder_begin_object(invocation->json);
        veil_json_add_text(invocation->json, "name", term->name);
        veil_json_add_text(invocation->json, "title", _(term->title));
        veil_json_add_text(invocation->json, "sentence", _(term->sentence));
        json_builder_end_object(invocation->json);
    }
    json_builder_end_array(invocation->json);
    if (terms->len == 0)
        g_string_append_printf(invocation->text, "%s\n", _("No term has these words"));
    return TRUE;
}

const VeilCommand veil_glossary_command = {
    .name = "glossary",
    .usage = "[WORD]",
    .summary = N_("Explain the technical terms, each in one sentence"),
    .max_operands = 1,
    .run = run,
};
