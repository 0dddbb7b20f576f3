names = [
  'local',
  'accountant',
  'ledger',
  'sketch',
  'calibrate',
  'exact',
]
