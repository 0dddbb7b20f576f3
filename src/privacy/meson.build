core_sources += files(
  'accountant.c',
  'calibrate.c',
  'cost.c',
  'exact-sum.c',
  'fourier.c',
  'gaussian.c',
  'guarantee.c',
  'ledger-account.c',
  'ledger-file.c',
  'ledger.c',
  'local.c',
  'mechanism.c',
  'noise.c',
  'normal.c',
  'overlap.c',
  'pld.c',
  'renyi.c',
  'row-sketch.c',
  'stand-in-card.c',
  'step-loss.c',
)

core_dependencies += dependency('fftw3')
