names = [
  'membership',
]
