"""The fixtures of every test that opens a window."""

import threading

import pytest
from PySide6.QtCore import QSettings

from svmgui.gui.files import autosave
from svmgui.gui.launch import application
from svmgui.gui.stage.welcome import DISMISSED
from svmgui.gui.widgets.dialog import preferences
from svmgui.gui.window import Window
from svmgui.runtime.language import speaking
from tests.gui.user import User


class Gate:
    """Holds a worker until it is opened or the job is cancelled, so that no test races it."""

    def __init__(self):
        self.reached = threading.Event()
        self.opened = threading.Event()

    def hold(self, watch):
        self.reached.set()
        while not self.opened.wait(0.002):
            watch.check()


@pytest.fixture
def gate():
    """Name it after `user`, so that it is opened before the window waits for its workers."""
    gate = Gate()
    yield gate
    gate.opened.set()


@pytest.fixture
def chinese():
    """Name it before `user`, so that the window is built in Chinese."""
    with speaking("zh"):
        yield


@pytest.fixture
def home(qtbot, own_home, tmp_path, monkeypatch):
    """The application, with preferences and autosaves of its own."""
    application()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(autosave, "folder", lambda: own_home / "svmgui" / "autosave")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(own_home))


@pytest.fixture
def newcomer(home):
    """Someone who starts svmgui for the first time."""
    person = User(Window())
    yield person
    person.leave()


@pytest.fixture
def user(home, monkeypatch):
    """Someone who has sent the welcome away, at a fresh window with the sample of four classes."""
    preferences().setValue(DISMISSED, True)
    monkeypatch.setattr("svmgui.gui.window.FIRST_SAMPLE", "four-classes")
    person = User(Window())
    yield person
    person.leave()
