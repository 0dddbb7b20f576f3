names = [
  'collection-files',
  'stress-layout',
]
