names = [
  'accountant',
  'calibrate',
  'exact',
  'ledger',
  'local',
  'sketch',
]
