names = [
  'database',
  'job',
  'job-stress',
  'json',
  'random',
  'replace',
  'settings',
  'text',
]
