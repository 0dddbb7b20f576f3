"""Works the real program from outside: it reads through AT-SPI, as a screen reader does, and
presses real keys. Start a script that uses this through own-session.

libatspi waits for each answer in turn, which is too slow for thousands of widgets, so this asks
the same questions over D-Bus a whole level of the tree at a time."""

import os
import subprocess
import sys
import time
import traceback

from gi.repository import Gio, GLib

# Jobs give way to all other work, so on a busy machine they take ten times as long.
PATIENCE_SECONDS = 300
ACCESSIBLE = "org.a11y.atspi.Accessible"
COMPONENT = "org.a11y.atspi.Component"
PROPERTIES = "org.freedesktop.DBus.Properties"
WINDOW_COORDINATES = 1
PAGE = "VeilPageFrame"
PAGE_TITLES = ["Cohort", "Trade-off", "Homophily", "Audit", "Generate"]
FOCUSED = 1 << 12
PRESSED = 1 << 20
SELECTED = 1 << 23
SENSITIVE = 1 << 24


def connect():
    (address,) = Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(
        "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None, None, 0, -1
    )
    flags = Gio.DBusConnectionFlags
    return Gio.DBusConnection.new_for_address_sync(
        address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
    )


BUS = connect()

# Current GTK sends only the events that someone has asked for.
BUS.call_sync(
    "org.a11y.atspi.Registry",
    "/org/a11y/atspi/registry",
    "org.a11y.atspi.Registry",
    "RegisterEvent",
    GLib.Variant("(sass)", ("object:state-changed:focused", [], "")),
    None,
    0,
    PATIENCE_SECONDS * 1000,
)


def ask(places, method, arguments=None, interface=ACCESSIBLE):
    """Each place's answer, or None where the widget has gone meanwhile."""
    answers = {}

    def receive(_, result, index):
        try:
            answers[index] = next(iter(BUS.call_finish(result).unpack()), None)
        except GLib.Error:
            answers[index] = None

    for index, (owner, path) in enumerate(places):
        BUS.call(
            owner,
            path,
            interface,
            method,
            arguments,
            None,
            0,
            PATIENCE_SECONDS * 1000,
            None,
            receive,
            index,
        )
    while len(answers) < len(places):
        GLib.MainContext.default().iteration(True)
    return [answers[index] for index in range(len(places))]


def ask_property(places, name):
    return ask(places, "Get", GLib.Variant("(ss)", (ACCESSIBLE, name)), PROPERTIES)


def wait_for(find, what):
    """Returns the first result of `find` that is true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.1)
    return found


def xdotool(*words):
    return subprocess.run(
        ["xdotool", *map(str, words)], stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout.split()


class Node:
    def __init__(self, place, parent, role, name):
        self.place, self.parent, self.name = place, parent, name
        self.role = "button" if role == "toggle button" else role  # as in GTK 4.8

    def lineage(self):
        return [self] + (self.parent.lineage() if self.parent else [])

    def read(self, name="Name"):
        return ask_property([self.place], name)[0] or ""

    def has_state(self, state):
        return bool(ask([self.place], "GetState")[0][0] & state)

    def is_sensitive(self):
        return self.has_state(SENSITIVE)

    def set_value(self, number):
        value = ("org.a11y.atspi.Value", "CurrentValue", GLib.Variant("d", number))
        ask([self.place], "Set", GLib.Variant("(ssv)", value), PROPERTIES)

    def set_text(self, text):
        ask(
            [self.place],
            "SetTextContents",
            GLib.Variant("(s)", (text,)),
            "org.a11y.atspi.EditableText",
        )

    def activate(self):
        ask([self.place], "DoAction", GLib.Variant("(i)", (0,)), "org.a11y.atspi.Action")

    def __str__(self):
        names = [node.name[:30] for node in self.lineage()[1:] if node.name]
        return f"{self.role} “{self.name[:60]}” in {' < '.join(names[:5])}"


def measure(nodes):
    return ask(
        [node.place for node in nodes],
        "GetExtents",
        GLib.Variant("(u)", (WINDOW_COORDINATES,)),
        COMPONENT,
    )


def shown(nodes):
    """Those that have been on the screen, which is what gives a widget a size."""
    return [node for node, box in zip(nodes, measure(nodes)) if box and box[2] > 0 and box[3] > 0]


def is_on_top(node):
    """Whether it is what the pointer would meet at its middle."""
    x, y, width, height = measure([node])[0]
    middle = GLib.Variant("(iiu)", (x + width // 2, y + height // 2, WINDOW_COORDINATES))
    return ask([node.lineage()[-1].place], "GetAccessibleAtPoint", middle, COMPONENT) == [
        node.place
    ]


def walk(place):
    """All that is at or under `place`, on show or not. Pages are walked only on their own."""
    nodes, level = [], [(place, None)]
    while level:
        places = [place for place, _ in level]
        found = [
            Node(place, parent, role, name)
            for (place, parent), role, name in zip(
                level, ask(places, "GetRoleName"), ask_property(places, "Name")
            )
            if role is not None and name is not None
        ]
        nodes += found
        found = [node for node in found if node.name != PAGE or node.parent is None]
        level = [
            (child, node)
            for node, children in zip(found, ask([n.place for n in found], "GetChildren"))
            for child in children or []
        ]
    return nodes


def list_shown(root, name, role=None):
    """What has been shown under `root` with a name that starts with `name`."""
    nodes = walk(root.place)
    return shown([n for n in nodes if n.name.startswith(name) and role in (None, n.role)])


def find(root, name, role=None):
    """Waits for list_shown() to find something. The shortest name wins."""
    found = wait_for(lambda: list_shown(root, name, role), f"“{name}”")
    return min(found, key=lambda node: len(node.name))


def list_parts(root, class_name, builder_id):
    """GTK 4.8 names a container by its class. GTK 4.22 tells its id, and omits what is hidden."""
    nodes = walk(root.place)
    ids = ask_property([node.place for node in nodes], "AccessibleId")
    return [node for node, id_ in zip(nodes, ids) if node.name == class_name or id_ == builder_id]


def show_view(root, name):
    """A button that is activated stays down for a moment before it acts."""
    button = find(root, name, "button")
    button.activate()
    wait_for(lambda: button.has_state(PRESSED), f"the view “{name}”")


class Page:
    def __init__(self, node):
        self.node = node
        bar = wait_for(lambda: list_parts(node, "VeilJobBar", "job_bar"), "the job bar")[0]
        parts = walk(bar.place)
        progress = next(part for part in parts if part.role == "progress bar")
        self.status = next(part for part in parts if part.parent is progress.parent)

    def wait_for_status(self, *texts):
        wait_for(lambda: self.status.read() in texts, f"the status {texts}")


class Program:
    def __init__(self, *arguments, **variables):
        environment = os.environ | variables
        others = self._list_applications()
        self.process = subprocess.Popen([environment["VEIL_WINDOW"], *arguments], env=environment)
        self.place = wait_for(
            lambda: self._is_running() and self._list_applications() - others, "the program"
        ).pop()
        self.window = self.wait_for_windows(1)[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @staticmethod
    def _list_applications():
        desktop = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
        return set(ask([desktop], "GetChildren")[0] or [])

    def _is_running(self):
        assert self.process.poll() is None, f"The program ended with {self.process.returncode}"
        return True

    def windows(self):
        self._is_running()
        return [
            Node(place, None, "frame", "") for place in ask([self.place], "GetChildren")[0] or []
        ]

    def wait_for_windows(self, count):
        return wait_for(lambda: len(windows := self.windows()) >= count and windows, "a window")

    def top_window(self):
        """The X window that opened last."""
        return max(
            wait_for(
                lambda: xdotool("search", "--onlyvisible", "--pid", self.process.pid), "a window"
            ),
            key=int,
        )

    def _focus_top_window(self):
        """There is no window manager to do it. It fails if that window is just closing."""
        window = self.top_window()
        return xdotool("windowfocus", window, "getwindowfocus", "-f") == [window]

    def press(self, *keys):
        wait_for(self._focus_top_window, "the focus")
        xdotool("key", *keys)

    def size(self):
        words = dict(
            word.split("=") for word in xdotool("getwindowgeometry", "--shell", self.top_window())
        )
        return int(words["WIDTH"]), int(words["HEIGHT"])

    def resize(self, *size):
        xdotool("windowsize", self.top_window(), *size)
        wait_for(lambda: self.size() == size, "the new size")

    def wait_for_title(self, part):
        wait_for(lambda: part in self.window.read(), f"the title “{part}”")

    def list_pages(self):
        """In GTK 4.8 each page's frame, the stand-in's last. In GTK 4.22 the stack of them."""
        return wait_for(lambda: list_parts(self.window, PAGE, "pages"), "the pages")

    def show_page(self, number):
        self.press(f"alt+{number}")
        found = self.list_pages()
        if found[0].name == PAGE:
            return Page(found[number - 1])
        tab = find(self.window, PAGE_TITLES[number - 1], "tab")
        wait_for(lambda: tab.has_state(SELECTED), "the page")
        return Page(found[0])

    def open_menu(self, key):
        """Waits for other items to show. Not by name, since GTK 4.22 names none."""

        def list_items():
            return {item.place for item in list_shown(self.window, "", "menu item")}

        before = list_items()
        self.press(key)
        wait_for(lambda: list_items() - before, "the menu")

    def open_dialog(self, *keys):
        """A dialog is listed before it is on the screen, where it can take keys."""
        below = self.top_window()
        self.press(*keys)
        dialog = self.wait_for_windows(2)[-1]
        wait_for(lambda: self.top_window() != below and shown([dialog]), "the dialog to show")
        return dialog

    def close_dialog(self):
        self.press("Escape")
        wait_for(lambda: len(self.windows()) == 1, "the dialog to close")


def run_tests(*tests):
    """Prints TAP. Names on the command line choose among the tests."""
    tests = [test for test in tests if test.__name__ in sys.argv or len(sys.argv) == 1]
    print(f"1..{len(tests)}", flush=True)
    for number, test in enumerate(tests, 1):
        try:
            test()
            print(f"ok {number} {test.__name__}", flush=True)
        except AssertionError:
            traceback.print_exc()
            print(f"not ok {number} {test.__name__}", flush=True)
