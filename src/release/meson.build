core_sources += files(
  'intake.c',
  'marks.c',
  'mismatch.c',
  'model-file.c',
  'odds-figure.c',
  'predict.c',
  'release-figures.c',
  'release-settings.c',
  'release-train.c',
  'release.c',
  'released.c',
  'template.c',
)
