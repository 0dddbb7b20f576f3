names = [
  'clipping',
  'gradients',
  'residual',
  'risk-scores',
  'rounding',
  'scores',
  'training',
]
