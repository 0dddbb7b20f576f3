app_sources += files(
  'destination.c',
  'dialog-frame.c',
  'export-button.c',
  'file-chooser.c',
  'page-actions.c',
  'page-frame.c',
  'report-dialog.c',
  'runner.c',
  'wording.c',
  'workspace.c',
)
