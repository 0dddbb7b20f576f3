core_sources += files(
  'subgroups.c',
  'who-pays-export.c',
  'who-pays-figure.c',
  'who-pays-words.c',
  'who-pays.c',
)
