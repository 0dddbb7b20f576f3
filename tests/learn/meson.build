names = [
  'clipping',
  'gradients',
  'risk-scores',
  'rounding',
  'scores',
  'training',
]
