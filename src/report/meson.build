core_sources += files(
  'report-card.c',
  'report-cohort.c',
  'report-commands.c',
  'report-findings.c',
  'report-methods.c',
  'report-sections.c',
  'report-settings.c',
  'report-summary.c',
  'report.c',
)
