core_sources += files(
  'audit.c',
  'exposure-figure.c',
  'guesses-figure.c',
  'membership-export.c',
  'membership-figures.c',
  'membership-settings.c',
  'membership-summary.c',
  'membership.c',
  'probe-figures.c',
  'probe-summary.c',
  'probe.c',
)
