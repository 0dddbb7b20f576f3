names = [
  'intake',
  'odds-figure',
  'predict',
  'release',
  'release-neighbours',
]
