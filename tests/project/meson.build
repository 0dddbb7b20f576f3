names = [
  'project',
  'project-damage',
]
