names = [
  'homophily',
  'layout',
  'nearest',
]
