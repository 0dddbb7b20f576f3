names = [
  'generation',
  'scoreboard',
]
