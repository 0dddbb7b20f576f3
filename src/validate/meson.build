core_sources += files(
  'outcomes.c',
  'validation-figures.c',
  'validation-summary.c',
  'validation.c',
)
