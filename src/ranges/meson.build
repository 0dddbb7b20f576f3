core_sources += files(
  'declared.c',
  'misfits.c',
  'ranges-file.c',
  'ranges.c',
  'rows.c',
  'shaping.c',
  'values.c',
)
