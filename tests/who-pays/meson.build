names = [
  'who-pays',
]
