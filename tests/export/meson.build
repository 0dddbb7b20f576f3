names = [
  'export',
]
