names = [
  'canary',
  'links',
  'odds',
  'roc',
]
