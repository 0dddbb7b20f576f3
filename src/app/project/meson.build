app_sources += files(
  'autosave.c',
  'earlier-work.c',
  'keeper.c',
  'recent.c',
  'recovery.c',
  'transfer.c',
)
