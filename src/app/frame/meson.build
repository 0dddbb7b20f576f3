app_sources += files(
  'destination.c',
  'dialog-frame.c',
  'export-button.c',
  'file-chooser.c',
  'page-actions.c',
  'page-frame.c',
  'wording.c',
  'workspace.c',
)
