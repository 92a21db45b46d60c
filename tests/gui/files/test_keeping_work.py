"""Files that change on disk, signals, recovery, and the end of the process."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from svmgui.document.document import lettered_document
from svmgui.document.project import Home, Project, parse_project, project_text
from svmgui.gui.files import autosave
from svmgui.gui.launch import open_windows
from svmgui.gui.window import Window
from tests.gui.user import User, autosaves
from tests.problems import blobs

Answer = QMessageBox.StandardButton
SAVE_AS, OVERWRITE = Answer.Save, Answer.Discard
posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX signals.")


def text_of(points, home=None):
    return project_text(Project(lettered_document(*blobs(points, 2))), home)


def size(path):
    return len(parse_project(path.read_bytes()).document.X)


def add_point(user):
    user.keys("P", on=user.canvas)
    box = user.workspace.box
    user.click((box.x + 0.01 * len(user.document.X), box.y + 0.47 * box.height))


@pytest.fixture
def project(tmp_path):
    path = tmp_path / "work.svmgui"
    path.write_text(text_of(20))
    return path


@pytest.fixture
def start(user):
    """Starts svmgui again, and gives someone at each of its windows."""
    windows = []

    def start(source=None):
        opened = open_windows(source and str(source))
        windows.extend(opened)
        return [User(window) for window in opened]

    yield start
    for window in windows:
        window.close_unasked()


def test_two_windows_keep_both_their_versions(user, project):
    other = User(Window())
    for person in (user, other):
        person.drop(project)
        add_point(person)
    other.keys("Ctrl+A", "Del", "Ctrl+S")
    other.wait()
    other.window.close()
    user.keys("Ctrl+S")
    assert "work.svmgui was changed" in user.answer(Answer.Cancel)
    assert (size(project), user.workspace.modified) == (0, True)
    user.keys("Ctrl+S")
    user.answer(SAVE_AS)
    user.name_file(project.with_stem("mine"))
    user.wait()
    assert (size(project), size(project.with_stem("mine"))) == (0, 21)
    assert not user.workspace.modified


def test_a_change_that_keeps_the_size_and_time_is_noticed_at_the_last_prompt(user, project):
    user.drop(project)
    add_point(user)
    before, theirs = project.stat(), project.read_text().replace('"B"', '"Z"')
    project.with_stem("new").write_text(theirs)
    project.with_stem("new").replace(project)
    os.utime(project, ns=(before.st_atime_ns, before.st_mtime_ns))
    user.keys("Ctrl+N")
    user.answer(Answer.Save)
    user.answer(Answer.Cancel)
    assert (project.read_text(), len(user.document.X)) == (theirs, 21)
    user.keys("Ctrl+N")
    user.answer(Answer.Save)
    user.answer(OVERWRITE)
    assert (size(project), len(user.document.X)) == (21, 0)


def test_no_question_where_nothing_would_be_lost(user, project):
    user.drop(project)
    for disturb in (project.touch, project.unlink):
        add_point(user)
        disturb()
        user.keys("Ctrl+S", "Ctrl+S")
        user.wait()
        assert (size(project), user.dialogs()) == (len(user.document.X), [])


def test_a_failed_revert_keeps_the_work(user, project):
    assert not user.actions["revert"].isEnabled()
    user.drop(project)
    add_point(user)
    project.write_text("x,y,class\n")
    user.menu("revert")
    assert "not an svmgui project" in user.answer()
    assert len(user.document.X) == 21


# The real `run`, with fits that never end. It calls `act` when its windows have their documents.
PROGRAM = """
import signal, sys, threading
from pathlib import Path
from PySide6.QtCore import QTimer
from svmgui.gui.files import autosave
from svmgui.gui import launch
from svmgui.gui import results

autosave.folder = lambda: Path(sys.argv[1])
results.fit_document = lambda *_: threading.Event().wait()
app = launch.application()
if hasattr(signal, 'SIGHUP'):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup

def edit(window):
    window.workspace.edit(lambda document: document.added(document.X[:1] + 0.1, 0))

def act(windows):
{}

def act_when_ready():
    windows = [w for w in app.topLevelWidgets() if isinstance(w, launch.Window)]
    if all(w.results.fitting.busy and not w.opening.runner.busy for w in windows):
        timer.stop()
        act(windows)

timer = QTimer(interval=10, timeout=act_when_ready)
timer.start()
launch.run(sys.argv[2])
"""
EDIT_AND_NEVER_AUTOSAVE = """
    for window in windows:
        edit(window)
        window.autosave._due.stop()
"""


@contextmanager
def running(act, source):
    command = [sys.executable, "-c", PROGRAM.format(act), str(autosave.folder()), str(source)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            yield process
        finally:
            process.kill()


def leave_orphan(text):
    autosave.folder().mkdir(parents=True, exist_ok=True)
    path = autosave.folder() / "orphan.svmgui"
    path.write_text(text)
    return path


@posix_only
@pytest.mark.parametrize(("name", "points"), [("SIGTERM", 200_000), ("SIGHUP", 20)])
def test_a_signal_in_mid_fit_keeps_every_windows_work(user, project, name, points):
    project.write_text(text_of(points))
    leave_orphan(text_of(10))
    act = EDIT_AND_NEVER_AUTOSAVE + "        window.close()  # it asks\n    print(flush=True)"
    with running(act, project) as process:
        assert process.stdout.readline()
        process.send_signal(signal.Signals[name])
        assert process.wait(300) == 128 + signal.Signals[name]
    assert sorted(size(slot.path) for slot in autosave.orphans()) == [11, points + 1]


def test_the_end_of_the_session_keeps_the_work(user, project):
    act = EDIT_AND_NEVER_AUTOSAVE + "    app.commitDataRequest.emit(None)\n    print(flush=True)"
    with running(act, project) as process:
        assert process.stdout.readline()
        assert [size(path) for path in autosaves()] == [21]


def test_quitting_shuts_qt_down_with_no_output_and_a_stuck_worker(user):
    act = """
    import os
    from PySide6.QtCore import qAddPostRoutine
    qAddPostRoutine(lambda: os.write(1, b"shut down"))
    sys.stdout = None
    app.clipboard().setText("copied")
    windows[0].close()"""
    with running(act, "xor") as process:
        assert process.communicate(timeout=300)[0] == b"shut down"
        assert process.returncode == 0


@pytest.fixture
def killed(user, project):
    """The project, on which a killed window had added a point."""
    with running("    edit(windows[0])", project) as process:
        user.wait(lambda: autosaves() or process.poll() is not None)
    return project


def test_a_killed_project_comes_back_in_one_window_and_can_be_reverted(killed, start):
    (back,) = start(Path(killed.name))
    assert (back.workspace.path, len(back.document.X)) == (killed, 21)
    assert back.window.windowTitle().startswith("work[*]")
    assert back.window.isWindowModified()
    assert "Revert to saved" in back.workspace.caption
    back.menu("revert")
    back.answer(Answer.Cancel)
    assert len(back.document.X) == 21
    back.menu("revert")
    back.answer(Answer.Discard)
    assert (len(back.document.X), back.workspace.modified) == (20, False)
    back.wait(lambda: not autosaves())


def test_opening_a_recovered_project_leads_to_its_window(user, killed, start):
    (back,) = start()
    for person in (user, back):
        person.drop(killed)
        assert not person.dialogs()
    assert (user.workspace.path, len(back.document.X)) == (None, 21)
    back.keys("Ctrl+S")
    back.wait()
    assert (size(killed), back.workspace.caption, autosaves()) == (21, "", [])


def test_a_running_window_recovers_the_project_it_opens_and_minds_its_file(user, killed):
    killed.write_text(text_of(30))
    user.drop(killed)
    assert (user.workspace.path, len(user.document.X)) == (killed, 21)
    user.keys("Ctrl+S")
    assert "was changed" in user.answer(Answer.Cancel)
    assert size(killed) == 30


@pytest.mark.parametrize("lock", ["", "\0" * 40, "1\nsvmgui\nanother-host\n"])
def test_an_autosave_is_recovered_whatever_its_lock_says(start, lock):
    stored = Path(__file__).parents[2] / "stored" / "project_v1.svmgui"
    orphan = leave_orphan("")
    orphan.write_bytes(stored.read_bytes())
    orphan.with_suffix(".lock").write_text(lock)
    (back,) = start()
    assert (back.workspace.name, len(back.document.X)) == ("Recovered", size(stored))
    assert not list(autosave.orphans())  # a live window's lock does hold


def test_an_autosave_is_a_plain_project_too(start):
    orphan = leave_orphan(text_of(10, Home("Moons")))
    assert (json.loads(orphan.read_text())["version"], size(orphan)) == (3, 10)
    (back,) = start()
    assert (back.workspace.name, back.workspace.path) == ("Moons", None)


def test_a_slow_write_neither_replaces_a_newer_copy_nor_outlives_its_window(tmp_path):
    slot = autosave.Slot(tmp_path / "copy")
    slot.store(2, "newer")
    slot.store(1, "older")
    assert slot.path.read_text() == "newer"
    slot.discard()
    slot.store(3, "late")
    assert not list(tmp_path.iterdir())
