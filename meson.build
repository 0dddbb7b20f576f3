project('graphveil', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

app_id = 'org.graphveil.Graphveil'

config = configuration_data()
config.set_quoted('VEIL_APP_ID', app_id)
config.set_quoted('VEIL_VERSION', meson.project_version())
config.set_quoted('VEIL_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Graphveil"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    # These let loops vectorise without changing any result; -ffast-math would.
    '-fno-math-errno', '-fno-trapping-math', '-ffp-contract=off',
    '-Wfloat-conversion', '-Wformat=2', '-Wmissing-prototypes', '-Wold-style-definition',
    '-Wpointer-arith', '-Wshadow', '-Wstrict-prototypes', '-Wundef', '-Wvla', '-Wwrite-strings',
  ),
  language: 'c',
)

# Clang takes a variable that is there only for its clean-up to be unused.
if cc.get_id() == 'clang'
  add_project_arguments('-Wno-unused-variable', language: 'c')
endif

if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

subdir('data')
subdir('src')
subdir('po')
subdir('docs')
subdir('data/man')

# Each program with the files that it looks for in the build folder; build-aux/run makes these.
alias_target('cli', cli, translations)
if get_option('window')
  subdir('data/desktop')
  alias_target('window', window, translations, manual, compiled_schema)
endif

if get_option('tests')
  subdir('tests')
  subdir('benchmarks')
endif
