core_sources += files(
  'candidates.c',
  'communities.c',
  'gower.c',
  'graph.c',
  'homophily.c',
  'igraph-gate.c',
  'layout.c',
  'nearest.c',
  'pca.c',
  'repulsion.c',
  'simple.c',
)

core_dependencies += dependency('igraph', include_type: 'system')
