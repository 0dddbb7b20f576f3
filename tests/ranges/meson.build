names = [
  'ranges',
]
