names = [
  'collection-files',
  'sketch',
]
