names = [
  'lesson',
  'lesson-runs',
]
