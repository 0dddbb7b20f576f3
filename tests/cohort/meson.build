names = [
  'edge-files',
  'graph-files',
  'open',
  'similarity',
  'synthetic',
]
