names = [
  'graph-picture',
]
