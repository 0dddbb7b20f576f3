names = [
  'effects',
  'intake',
  'odds-figure',
  'predict',
  'rehearsal',
  'release',
  'release-neighbours',
  'risks',
]
