names = [
  'bounding',
  'exact',
  'guarantees',
  'table-replay',
]
