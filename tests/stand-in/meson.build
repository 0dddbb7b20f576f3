names = [
  'advice',
  'guarantee',
  'likeness',
  'saved',
]
