core_sources += files(
  'calculator-words.c',
  'export.c',
  'literal.c',
)
