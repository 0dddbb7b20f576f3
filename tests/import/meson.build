names = [
  'declared',
  'layout',
  'public',
  'workbooks',
]
