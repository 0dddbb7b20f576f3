core_sources += files(
  'by-k-figure.c',
  'contrast-figure.c',
  'contrast.c',
  'likeness.c',
  'mixing-figure.c',
  'out-of-fold.c',
  'patient-variables.c',
)
