names = [
  'bounding',
  'exact',
  'guarantees',
  'rivals',
  'table-replay',
]
