"""`svmgui.show`, whose window is in another process."""

import gc
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from sklearn.datasets import load_wine

from svmgui import SvmguiError, show
from svmgui.document.project import parse_stored
from svmgui.runtime import errand

DRIVER = """
import faulthandler, os, signal, time
from pathlib import Path
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from svmgui import showing
from svmgui.gui.files import autosave
from svmgui.gui.guest import GuestWindow
from svmgui.gui.language import switch_language

def speak_chinese(window):
    old = window.results
    switch_language("zh")
    while window.results is old:
        QTest.qWait(5)

def wait_for_probabilities(window):
    faulthandler.dump_traceback_later(120, exit=True)
    while not (fit := window.results.current) or fit.model.platt is None:
        QTest.qWait(20)
        time.sleep(0.02)  # qWait keeps Python's lock from the worker

def act(window):
    canvas = window.stage.canvas
    place = canvas.rect().center() + QPoint(40, -90)
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=place)
    if "TERM" not in "{ending}":
        window.autosave.write_now()  # a copy that closing has to remove
    {ending}

autosave.folder = lambda: Path(os.environ["XDG_DATA_HOME"])  # Windows ignores that variable
usual = GuestWindow.show
GuestWindow.show = lambda window: (usual(window), QTimer.singleShot(50, lambda: act(window)))
showing._host()
"""


@pytest.fixture
def clicking(tmp_path, monkeypatch):
    """In the window's process, a user clicks on the canvas once, and then does this."""
    monkeypatch.syspath_prepend(tmp_path)
    ask = errand.ask
    monkeypatch.setattr(errand, "ask", lambda _, *rest: ask("driver", *rest))
    return lambda ending: (tmp_path / "driver.py").write_text(DRIVER.format(ending=ending))


def host_state():
    handler = signal.getsignal(signal.SIGINT)
    threads = {thread for thread in threading.enumerate() if "svmgui-helper" not in thread.name}
    return gc.isenabled(), sys.getswitchinterval(), handler, sys.excepthook, threads, {**os.environ}


@pytest.mark.parametrize(
    "y", [np.array([10, 9], np.uint8), np.array([True, False]), np.array(["1", "2"])]
)
def test_the_points_come_back_as_they_were_left(clicking, own_home, y):
    clicking("window.close()")
    before = host_state()
    points = show([[100, 0.1], [200, 0.2]], y)
    assert points.X[:2].tolist() == [[100, 0.1], [200, 0.2]] and 100 < points.X[2, 0] < 200
    assert points.labels.dtype == y.dtype and points.labels[:2].tolist() == y.tolist()
    assert points.columns == ("x", "y", "class")
    assert host_state() == before
    assert not list(own_home.rglob("*.svmgui"))


def test_the_window_fits_the_points_and_calibrates(clicking, monkeypatch):
    monkeypatch.delenv("SVMGUI_COMPILE")
    clicking("wait_for_probabilities(window); window.close()")
    X = np.random.default_rng(0).normal(size=(40, 4))
    assert (show(X, X[:, 0] > 0).X[:40] == X).all()


def test_the_points_come_back_after_a_change_of_language(clicking, own_home):
    clicking("speak_chinese(window); window.close()")
    assert len(show([[100, 0.1], [200, 0.2]], ["a", "b"]).X) == 3
    assert not list(own_home.rglob("*.svmgui"))


def test_a_wide_frame_and_then_a_blank_canvas(clicking):
    clicking("window.close()")
    frame = load_wine(as_frame=True).frame
    points = show(frame.assign(remark="text"), "target")
    assert points.columns == tuple(frame.columns)
    assert (np.column_stack([points.X, points.labels]) == frame.to_numpy()).all()
    assert show().labels.tolist() == ["A"]


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
def test_an_interrupt_closes_the_window(clicking, own_home):
    clicking("os.kill(os.getppid(), signal.SIGUSR1)")
    usual = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            show()
    finally:
        signal.signal(signal.SIGUSR1, usual)
    assert not list(own_home.rglob("*.svmgui"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_refused(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(SvmguiError, match="There is no display"):
        show()


def test_bad_points_are_refused():
    for words, arguments in {
        "both X and y": ([[0, 0]],),
        "no column 'kind'": (load_wine(as_frame=True).frame, "kind"),
        "1 points and 2 labels": ([[0, 0]], [1, 2]),
        "NaN": ([[0, np.nan]], [1]),
    }.items():
        with pytest.raises(SvmguiError, match=words):
            show(*arguments)


def test_the_edits_are_kept_if_python_dies(clicking, own_home, tmp_path):
    # On Windows the parent is a launcher, and the window would die with it.
    clicking("os.kill(int(os.environ['CALLER']), signal.SIGTERM)")
    code = "import os; os.environ['CALLER'] = str(os.getpid()); from svmgui import showing; "
    code += "showing.__name__ = 'driver'; showing.show()"
    # The window's process shares the standard error, so this also waits for it to end.
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.PIPE)
    [copy] = own_home.rglob("*.svmgui")
    assert len(parse_stored(copy.read_bytes()).document.X) == 1


def test_many_classes_open_on_duels_and_come_back_as_they_went(monkeypatch):
    sent = []
    monkeypatch.setattr(errand, "ask", lambda _, document, __: sent.append(document) or document)
    X, y = np.random.default_rng(0).normal(size=(30, 3)), np.arange(30) % 5
    points = show(X, y)
    assert sent[0].has_duels
    assert (points.X == X).all()
    assert (points.labels == y).all()
