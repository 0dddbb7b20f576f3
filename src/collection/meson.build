core_sources += files(
  'collection-file.c',
  'collection-save.c',
  'collection.c',
  'datasets.c',
  'edge-list.c',
  'families.c',
  'graph6.c',
  'markup.c',
  'named.c',
  'neighbourhoods.c',
  'reading.c',
  'stress-layout.c',
)
