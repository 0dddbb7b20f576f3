core_sources += files(
  'arff.c',
  'compound.c',
  'delimited.c',
  'formats.c',
  'html.c',
  'ods.c',
  'package.c',
  'read.c',
  'sheet.c',
  'stats-labels.c',
  'stats.c',
  'styles.c',
  'workbook.c',
  'xls.c',
  'xlsx.c',
)

core_dependencies += [
  cc.find_library('readstat', has_headers: 'readstat.h'),
  dependency('libzip', include_type: 'system'),
]
