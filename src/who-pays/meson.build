core_sources += files(
  'subgroups.c',
  'who-pays-export.c',
  'who-pays-figure.c',
  'who-pays-summary.c',
  'who-pays.c',
)
