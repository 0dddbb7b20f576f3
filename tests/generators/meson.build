names = [
  'anneal',
  'genstat',
  'genstat-maths',
  'reports',
  'statistics',
]
