names = [
  'networks',
  'profiles',
]
