core_sources += files(
  'aligned.c',
  'cohort-rows.c',
  'columns-figure.c',
  'correlations-figure.c',
  'fidelity.c',
  'graphs-figure.c',
  'model-trial.c',
  'rehearsal-charts.c',
  'rehearsal.c',
  'sheet.c',
  'twin-graphs.c',
)
