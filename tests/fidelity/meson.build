names = [
  'rehearsal',
]
