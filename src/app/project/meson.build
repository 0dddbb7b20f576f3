app_sources += files(
  'autosave.c',
  'earlier-work.c',
  'project-controller.c',
  'project-io.c',
  'recent.c',
  'recovery.c',
)
