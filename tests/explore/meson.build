names = [
  'exploring',
]
