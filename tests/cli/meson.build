names = [
  'generate',
  'account',
  'compare',
  'graph-files',
  'graph-plot',
  'plain',
  'lesson',
  'locale',
  'outputs',
  'small-delta',
  'edge-lists',
  'release',
  'synthesise',
  'train',
  'validate',
  'interrupt',
  'report',
  'who-pays',
  'tables',
  'experiments',
  'audit-membership',
  'audit-probe',
]

# The sanitizers need far more address space than this test allows.
if get_option('b_sanitize') == 'none'
  names += 'limits'
endif
