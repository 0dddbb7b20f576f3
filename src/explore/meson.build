core_sources += files(
  'by-k-figure.c',
  'contrast-figure.c',
  'contrast.c',
  'facets.c',
  'likeness.c',
  'mixing-figure.c',
  'out-of-fold.c',
)
