# Each of these gets a display of its own. FOLDER/NAME is built from FOLDER/test-NAME.c.
names = [
  'audit/audit-page',
  'cohort/cohort-page',
  'cohort/stand-in',
  'frame/window',
  'generate/generate-page',
  'generate/stand-in-panel',
  'import/opening',
  'journey',
  'lesson/lessons',
  'program',
  'project/keeping',
  'share/sharing',
  'share/validating',
  'study/homophily',
  'study/trade-off',
  'study/who-pays',
  'tour',
  'walk',
  'widgets/pieces',
]
further_sources = {'walk': ['walk-controls.c', 'walk-files.c']}

driver = static_library('driver', 'driver.c', 'inputs.c', dependencies: [support, toolkit])

window_variables = test_variables + {
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'test',
  'GSETTINGS_BACKEND': 'memory',
  'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
  'VEIL_WINDOW': window.full_path(),
}
german = {'LANGUAGE': 'de', 'LC_ALL': 'de_DE.UTF-8', 'LOCPATH': test_variables['VEIL_LOCALE_PATH']}
further_variables = {'tour': german}

foreach path : names
  name = import('fs').name(path)
  source = import('fs').parent(path) / f'test-@name@.c'
  program = executable(f'test-app-@name@', source, further_sources.get(name, []),
    link_with: driver,
    dependencies: [support, app],
  )
  test(name, own_display,
    args: program,
    suite: 'app',
    env: window_variables + further_variables.get(name, {}),
    depends: [window, cli, comma_locale, translations],
    protocol: 'tap',
    priority: 1,
    timeout: 900,
  )
endforeach

# This one brings a job bar of its own, and needs no display.
runner_sources = [
  'frame/test-runner.c',
  '../../src/app/frame/runner.c',
  '../../src/app/frame/workspace.c',
]
test('runner', executable('test-app-runner', runner_sources, dependencies: [support, toolkit]),
  suite: 'app',
  env: test_variables,
  protocol: 'tap',
)
