names = [
  'clipping',
  'gradients',
  'rounding',
  'scores',
  'training',
]
