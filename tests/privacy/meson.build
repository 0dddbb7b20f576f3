names = [
  'local',
  'accountant',
  'ledger',
  'calibrate',
  'exact',
]
