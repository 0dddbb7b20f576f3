names = [
  'report',
]
