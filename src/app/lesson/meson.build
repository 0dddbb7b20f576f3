app_sources += files(
  'glossary-window.c',
  'lesson-list.c',
  'lesson-panel.c',
  'lesson-stage.c',
  'lesson-view.c',
  'presentation.c',
)
