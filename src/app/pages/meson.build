app_sources += files(
  'pages.c',
)
