app_sources += files(
  'import-column-editor.c',
  'import-columns.c',
  'import-draft.c',
  'import-findings.c',
  'import-format.c',
  'import-outcome.c',
  'import-pane.c',
  'import-rows.c',
  'open-dialog.c',
  'table-summary.c',
)
