app_sources += files(
  'audit-facts.c',
  'audit-page.c',
  'audit-view.c',
)
