names = [
  'row-methods',
  'study',
  'study-figures',
  'sweep-figure',
  'threads',
]
