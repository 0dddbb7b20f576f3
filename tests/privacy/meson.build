names = [
  'accountant',
  'calibrate',
  'exact',
  'ledger',
  'local',
  'row-sketch',
]
