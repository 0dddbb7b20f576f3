names = [
  'graph-files',
  'edge-files',
  'open',
  'intake',
  'ranges',
  'reshaping',
  'similarity',
  'synthetic',
]
