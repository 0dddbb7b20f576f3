names = [
  'columns',
  'reshaping',
]
