core_sources += files(
  'anchor-map.c',
  'colouring.c',
  'graph-figure.c',
  'graph-picture.c',
  'graph-sheet.c',
  'selection.c',
  'variable.c',
)
