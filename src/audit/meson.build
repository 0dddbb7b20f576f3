core_sources += files(
  'canary.c',
  'exposure-figure.c',
  'guesses-figure.c',
  'links.c',
  'membership-analysis.c',
  'membership-export.c',
  'membership-figures.c',
  'membership-summary.c',
  'membership.c',
  'probe.c',
)
