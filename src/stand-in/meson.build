core_sources += files(
  'columns.c',
  'common-words.c',
  'copula.c',
  'denoise.c',
  'latents.c',
  'margin.c',
  'moments.c',
  'purse.c',
  'shapes.c',
  'square.c',
  'stand-in.c',
  'synthesis.c',
)
