"""What people expect of any desktop program: its memory, its shortcuts and its help."""

import os
import pathlib
import shutil

from program import PATIENCE_SECONDS, Program, find, list_shown, run_tests, wait_for

HOME = pathlib.Path(os.environ["HOME"])
FIXTURES = pathlib.Path(__file__).parents[1] / "fixtures"
KEPT = HOME / ".config/glib-2.0/settings/keyfile"


def is_kept(line):
    return KEPT.exists() and line in KEPT.read_text(encoding="utf-8")


def choose_dark(program):
    program.open_menu("F10")
    program.open_menu("r")
    program.press("d")


def quit_cleanly(program):
    program.press("ctrl+q")
    assert program.process.wait(PATIENCE_SECONDS) == 0


def test_window_is_remembered():
    with Program(GSETTINGS_BACKEND="keyfile") as program:
        program.resize(1100, 640)
        choose_dark(program)
        wait_for(lambda: is_kept("colour-scheme='dark'"), "the colour scheme to be kept")
        quit_cleanly(program)
    with Program(GSETTINGS_BACKEND="keyfile") as program:
        assert program.size() == (1100, 640), program.size()


def test_runs_without_schema_or_manual():
    alone = HOME / "elsewhere/bin/graphveil"
    alone.parent.mkdir(parents=True)
    shutil.copy(os.environ["VEIL_WINDOW"], alone)
    with Program(VEIL_WINDOW=str(alone)) as program:
        find(program.open_dialog("F1"), "This copy of Graphveil was installed without")
        program.close_dialog()
        quit_cleanly(program)


def test_help_opens_the_manual():
    opened = HOME / "opened"
    applications = HOME / ".local/share/applications"
    applications.mkdir(parents=True)
    (applications / "browser.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Browser\nExec=cp %f {opened}\n"
    )
    (HOME / ".config/mimeapps.list").write_text(
        "[Default Applications]\ntext/html=browser.desktop\n"
    )
    with Program() as program:
        program.press("F1")
        wait_for(
            lambda: opened.exists() and b"<title>Graphveil" in opened.read_bytes(), "the manual"
        )


def test_opens_a_model():
    with Program(FIXTURES / "model-1.veilmodel") as program:
        find(program.wait_for_windows(2)[-1], "It predicts")


def test_shortcuts_work_the_page():
    with Program(GSETTINGS_BACKEND="keyfile") as program:

        def is_refused():
            """A toast may go before a slow reader gets to it, so each look has its own."""
            program.press("alt+2")
            return list_shown(program.window, "Open a table of patients first")

        wait_for(is_refused, "the refusal")
        page = program.show_page(3)
        export = find(page.node, "Export", "button")
        wait_for(export.is_sensitive, "a first result")
        program.press("ctrl+p")
        page.wait_for_status("Paused")
        program.press("ctrl+period")
        page.wait_for_status("Stopped")

        program.press("ctrl+e")
        width = find(page.node, "Width (mm)", "text box")
        width.set_text("120")
        program.press(*["Tab"] * 6)
        wait_for(lambda: is_kept("plot-width=120"), "the width to be kept")


run_tests(
    test_window_is_remembered,
    test_runs_without_schema_or_manual,
    test_help_opens_the_manual,
    test_opens_a_model,
    test_shortcuts_work_the_page,
)
