names = [
  'axis',
  'chart',
  'document',
]
