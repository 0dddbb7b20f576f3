core_sources += files(
  'plan.c',
  'presets.c',
  'rates.c',
  'scores.c',
  'study-export.c',
  'study-figures.c',
  'study-settings.c',
  'study.c',
  'summary.c',
  'sweep-figure.c',
  'test-predictions.c',
)
