core_sources += files(
  'canary.c',
  'ceiling.c',
  'interval.c',
  'links.c',
  'lira.c',
  'odds.c',
  'pairs.c',
  'roc.c',
  'shadow.c',
)
