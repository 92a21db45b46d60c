"""The fixtures of every test that opens a window."""

import threading

import pytest
from PySide6.QtCore import QSettings

from svmgui.gui.files import autosave
from svmgui.gui.launch import application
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
def user(qtbot, own_home, tmp_path, monkeypatch):
    """Someone at a fresh window, which shows its first sample."""
    application()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(autosave, "folder", lambda: own_home / "svmgui" / "autosave")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(own_home))
    person = User(Window())
    yield person
    person.leave()
