#include "report/report-settings.h"

#include "base/i18n.h"

#define AT(field) offsetof(VeilReportSettings, field)

static const struct {
    const char *name;
    const char *title;
    const char *summary;
} parts[VEIL_REPORT_PART_COUNT] = {
    {"table-1", N_("Table 1"), N_("The patients by outcome, without small counts")},
    {"dictionary", N_("Data dictionary"), N_("The columns, as they were declared")},
    {"performance", N_("Performance"), N_("The rehearsal, with intervals and calibration")},
    {"studies", N_("Studies and audits"), N_("Those that you have run")},
    {"graph", N_("Population graph"), N_("Plots every patient")},
    {"methods", N_("Methods"), N_("With commands and references")},
    {"signatures", N_("Signatures"), N_("Lines to sign and date")},
};

static const char *name_part(guint index)
{
    return index < VEIL_REPORT_PART_COUNT ? parts[index].name : NULL;
}

const char *veil_report_part_title(VeilReportPart part)
{
    return _(parts[part].title);
}

const char *veil_report_part_summary(VeilReportPart part)
{
    return _(parts[part].summary);
}

gboolean veil_report_includes(const VeilReportSettings *settings, VeilReportPart part)
{
    for (guint i = 0; i < settings->sections.count; i++)
        if (settings->sections.values[i] == part)
            return TRUE;
    return FALSE;
}

const VeilSetting veil_report_settings[] = {
    {.name = "title",
     .type = VEIL_SETTING_TEXT,
     .offset = AT(title),
     .placeholder = "TEXT",
     .title = N_("Study title"),
     .help = N_("The study’s title")},
    {.name = "investigator",
     .type = VEIL_SETTING_TEXT,
     .offset = AT(investigator),
     .placeholder = "TEXT",
     .title = N_("Investigator"),
     .help = N_("Who is responsible for the data")},
    {.name = "purpose",
     .type = VEIL_SETTING_TEXT,
     .offset = AT(purpose),
     .placeholder = "TEXT",
     .title = N_("Purpose"),
     .help = N_("Why it is shared")},
    {.name = "recipient",
     .type = VEIL_SETTING_TEXT,
     .offset = AT(recipient),
     .placeholder = "TEXT",
     .title = N_("Recipient"),
     .help = N_("Who receives what is shared")},
    {.name = "protocol",
     .type = VEIL_SETTING_TEXT,
     .offset = AT(protocol),
     .placeholder = "TEXT",
     .title = N_("Protocol number"),
     .help = N_("The protocol’s number")},
    {.name = "sections",
     .type = VEIL_SETTING_CHOICE_LIST,
     .offset = AT(sections),
     .fallback = "table-1,dictionary,performance,studies,methods,signatures",
     .flags = VEIL_SETTING_DISTINCT,
     .choice = name_part,
     .placeholder = "LIST",
     .help = N_("The sections to include; only graph plots single patients")},
    {0},
};
