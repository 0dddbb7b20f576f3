core_sources += files(
  'analysis.c',
  'plan.c',
  'rates.c',
  'scores.c',
  'study-analysis.c',
  'study-export.c',
  'study-figures.c',
  'study-settings.c',
  'study.c',
  'summary.c',
  'sweep-figure.c',
  'test-predictions.c',
)
