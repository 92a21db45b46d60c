"""Start the application."""

import gc
import os
import signal
import sys
from itertools import count
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from svmgui.formats.samples import sample_named
from svmgui.gui.autosave import orphans
from svmgui.gui.dialogs.dialog import preferences
from svmgui.gui.dialogs.help import report_error
from svmgui.gui.window import Window

_SWEEP_MS = 500
_FULL_SWEEP_EVERY = 120
_FLOOD = 15_000  # new objects: a library was loaded, and looking through it would stall the window


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["svmgui"])
    assert isinstance(app, QApplication)
    if not app.findChild(QTimer, "sweeper"):
        app.setApplicationName("svmgui")
        app.setDesktopFileName("svmgui")
        app.setStyle("Fusion")
        sys.setswitchinterval(0.0005)  # the GUI thread must not wait long for the GIL
        _collect_garbage_here(app)
    return app


def open_windows(source: str | None) -> list[Window]:
    """One for each piece of recovered work, and one for the file or sample, if any."""
    windows = []
    for slot in orphans():
        windows.append(Window())
        windows[-1].autosave.recover(slot)
    if source or not windows:
        windows.append(window := Window())
        if source and (sample := sample_named(source)):
            window.opening.open_sample(sample)
        elif source:
            window.opening.open(Path(source))
    for window in windows:
        window.show()
    return windows


def run(source: str | None) -> None:
    app = application()
    windows = open_windows(source)
    sys.excepthook = lambda kind, error, trace: survive(windows, kind, error, trace)
    signal.signal(signal.SIGINT, lambda *_: app.closeAllWindows())
    app.exec()
    preferences().sync()
    sys.stdout.flush()
    os._exit(0)  # every file is written; do not wait for a worker that is still compiling


def survive(
    windows: list[Window],
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType | None,
) -> None:
    """Keep the work safe, and say what happened. An error that repeats gets one dialog."""
    sys.__excepthook__(kind, error, trace)
    window = next((window for window in windows if window.isVisible()), None)
    if window and not any(
        box.isVisible() and box.detailedText() for box in window.findChildren(QMessageBox)
    ):
        window.autosave.write()
        QTimer.singleShot(0, window, lambda: report_error(window, error))


def _collect_garbage_here(app: QApplication) -> None:
    """A collection on a worker thread could free a widget there, which crashes Qt."""
    gc.disable()
    sweeps = count(1)

    def sweep() -> None:
        if gc.get_count()[0] > _FLOOD:
            gc.freeze()
        gc.collect(1 if next(sweeps) % _FULL_SWEEP_EVERY else 2)

    timer = QTimer(app, interval=_SWEEP_MS)
    timer.setObjectName("sweeper")
    timer.timeout.connect(sweep)
    timer.start()
