test('installed', find_program('test-installed.sh'),
  args: meson.project_build_root(),
  suite: 'desktop',
  env: test_variables,
  depends: [window, cli, comma_locale, man_pages, manual, desktop_file, metainfo_file, mime_file],
  protocol: 'tap',
  timeout: 900,
)

test('translations', find_program('test-translations.sh'), suite: 'desktop', protocol: 'tap')

# The Python that has the distribution's PyGObject, which need not be the first in the path.
python = find_program('/usr/bin/python3', 'python3')
foreach name : ['accessibility', 'habits']
  test(name, find_program('own-session'),
    args: [python.full_path(), files(f'test-@name@.py')],
    suite: 'desktop',
    env: test_variables + {'VEIL_WINDOW': window.full_path()},
    depends: [window, manual, compiled_schema],
    protocol: 'tap',
    priority: 2,
    timeout: 1800,
  )
endforeach
