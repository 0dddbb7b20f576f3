/* What people fill in: the particulars on the first page, and the signatures. */
#include "base/i18n.h"
#include "report/report-parts.h"

char *veil_report_tidy_text(const char *typed)
{
    g_autofree char *text = g_strstrip(g_utf8_make_valid(typed != NULL ? typed : "", -1));
    for (char *next = text; *next != '\0'; next++)
        if (g_ascii_iscntrl(*next) && *next != '\n')
            *next = ' ';
    return *text != '\0' ? g_steal_pointer(&text) : NULL;
}

void veil_report_add_particulars(const VeilReportSettings *settings, VeilDocument *document)
{
    for (const VeilSetting *setting = veil_report_settings; setting->type == VEIL_SETTING_TEXT;
         setting++) {
        g_autofree char *text =
            veil_report_tidy_text(G_STRUCT_MEMBER(char *, settings, setting->offset));
        if (text != NULL)
            veil_document_add_fact(document, _(setting->title), "%s", text);
        else
            veil_document_add_blanks(document, _(setting->title), (const char *[]){"", NULL});
    }
}

void veil_report_add_signatures(VeilDocument *document)
{
    const char *const blanks[] = {_("Name"), _("Signature"), _("Date"), NULL};
    veil_document_add(document, VEIL_TEXT_SUBHEADING,
                      veil_report_part_title(VEIL_REPORT_SIGNATURES));
    veil_document_add(document, VEIL_TEXT_SMALL,
                      _("By signing, the investigator confirms that each row is one patient, that "
                        "what was declared is public knowledge, and that the ledger holds every "
                        "release of these patients."));
    veil_document_keep_with_next(document);
    veil_document_add_blanks(document, _("Investigator"), blanks);
    veil_document_keep_with_next(document);
    veil_document_add_blanks(document, _("For the board"), blanks);
}
