data_sources = gnome.compile_resources('samples-resources', 'samples/samples.gresource.xml',
  source_dir: 'samples',
  c_name: 'veil_samples',
  extra_args: '--manual-register',
)

data_sources += gnome.compile_resources('lessons-resources',
  '../resources/lessons/lessons.gresource.xml',
  source_dir: '../resources/lessons',
  c_name: 'veil_lessons',
  extra_args: '--manual-register',
)

data_sources += gnome.compile_resources('export-resources',
  '../resources/export/export.gresource.xml',
  source_dir: '../resources/export',
  c_name: 'veil_export',
  extra_args: '--manual-register',
)
