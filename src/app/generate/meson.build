app_sources += files(
  'gallery-view.c',
  'generate-form.c',
  'generate-page.c',
  'save-button.c',
  'scoreboard-view.c',
  'stand-in-panel.c',
)
