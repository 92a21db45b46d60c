"""Start the application, and end it."""

import gc
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from svmgui.document.samples import sample_named
from svmgui.features import named_project
from svmgui.gui.files.autosave import orphans
from svmgui.gui.files.opening import window_recovering
from svmgui.gui.help import report_error
from svmgui.gui.language import remembered_choice, switch_language
from svmgui.gui.widgets.access import mark_focus
from svmgui.gui.widgets.dialog import message, preferences
from svmgui.gui.window import Window
from svmgui.runtime.compiled import compiling_elsewhere
from svmgui.runtime.errors import SvmguiError

_GRACE_SECONDS = 0.25  # for cancelled jobs to end
_SWEEP_MS = 500
_FULL_SWEEP_EVERY = 120
_FLOOD = 15_000  # new objects: a library was loaded, and looking through it would stall the window


def application() -> QApplication:
    """The process's one QApplication, which the first call makes and sets up."""
    app = QApplication.instance() or QApplication(["svmgui"])
    assert isinstance(app, QApplication)
    if not app.findChild(QTimer, "sweeper"):
        app.setApplicationName("svmgui")
        app.setDesktopFileName("svmgui")
        app.setStyle("Fusion")
        app.focusChanged.connect(mark_focus)
        sys.setswitchinterval(0.0005)  # the GUI thread must not wait long for the GIL
        _collect_garbage_here(app)
    return app


def open_windows(source: str | None) -> list[Window]:
    """Open a window for each recovered work, and for `source` if none of those has it."""
    windows = []
    for slot in orphans():
        windows.append(window := Window())
        window.autosave.recover(slot)
        window.show()
    if source and (recovering := window_recovering(Path(source))):
        recovering.raise_()
        recovering.activateWindow()
    elif source or not windows:
        windows.append(window := Window())
        if source and (sample := sample_named(source)):
            window.opening.open_sample(sample)
        elif source and (unit := named_project(source)):
            window.opening.open_lesson(unit)
        elif source:
            window.opening.open(Path(source))
        window.show()
    return windows


def run(source: str | None, language: str | None = None) -> None:
    """Open the windows, on this file, sample or lesson if there is one, and `serve` them."""
    serve(application(), open_in_language(lambda: open_windows(source), language))


def open_in_language(opener: Callable[[], list[Window]], code: str | None = None) -> list[Window]:
    """Open windows in the language with this `code`, or else in the user's usual language.

    If no font can show that language, the windows open in English and say why.
    """
    try:
        switch_language(code or remembered_choice())
    except SvmguiError as error:
        windows = opener()
        message(windows[-1], "svmgui", str(error)).open()
        return windows
    return opener()


def serve(app: QApplication, windows: list[Window]) -> None:
    """Run the windows, and end the process when they have closed or the system says so."""
    sys.excepthook = lambda kind, error, trace: survive(windows, kind, error, trace)
    app.commitDataRequest.connect(lambda: _keep_work(windows))  # the session may be about to end

    def obey(number: int) -> None:
        if number == signal.SIGINT:
            app.closeAllWindows()
        else:
            _keep_work(windows)
            app.exit(128 + number)

    _listen_for_signals(app, obey)
    with compiling_elsewhere(_rehearse):
        status = app.exec()
    _end_process(app, windows, status)


def _rehearse() -> None:
    from svmgui.rehearsal import rehearse

    rehearse()


def show_refusal(text: str) -> None:
    """Show a message in place of the window, and wait until the user has closed it."""
    application()
    message(None, "svmgui", text).exec()


def survive(
    windows: list[Window],
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType | None,
) -> None:
    """Keep the work safe, and say what happened. An error that repeats gets one dialog."""
    sys.__excepthook__(kind, error, trace)
    window = next((window for window in windows if window.isVisible()), None)
    boxes = window.findChildren(QMessageBox) if window else []
    if window and not any(box.isVisible() and box.detailedText() for box in boxes):
        _keep_work(windows)
        QTimer.singleShot(0, window, lambda: report_error(window, error))


def _keep_work(windows: list[Window]) -> None:
    for window in windows:
        window.autosave.write_now()


def _listen_for_signals(app: QApplication, obey: Callable[[int], None]) -> None:
    """Pass the system's signals to `obey` as events, so that none comes in the midst of an edit."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())  # Python writes each signal's number to it
    notifier = QSocketNotifier(receiver.fileno(), QSocketNotifier.Type.Read, app)
    notifier.activated.connect(lambda: obey(ord(receiver.recv(1))))
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: None)


def _end_process(app: QApplication, windows: list[Window], status: int) -> None:
    """Shut Qt down, but not Python, which would wait for a worker that is still compiling."""
    preferences().sync()
    for window in windows:
        window.stop_work()
    deadline = time.monotonic() + _GRACE_SECONDS
    for thread in threading.enumerate():  # one that is painting must not lose Qt under it
        if thread is not threading.current_thread():
            thread.join(max(deadline - time.monotonic(), 0))
    app.shutdown()  # this hands what was copied over to the system's clipboard
    os._exit(status)


def _collect_garbage_here(app: QApplication) -> None:
    """Collect garbage on this thread only: to free a widget on a worker thread crashes Qt."""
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
