names = [
  'guarantee',
  'likeness',
]
