"""How presenting joins the window: the frame, the F5 command, and the export of slides."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from svmgui.features.presenting.bar import Bar
from svmgui.features.presenting.frame import Frame
from svmgui.gui.commands import Command
from svmgui.gui.files.export_dialog import Format
from svmgui.gui.widgets.dialog import write_file
from svmgui.gui.window import Window
from svmgui.runtime import errand
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch

# The commands whose effect could not be seen, or whose keys ("B" and ".") blank the screen.
_BARRED = (
    *("tool-point", "tool-brush", "tool-erase", "tool-select", "larger-brush", "smaller-brush"),
    *("snap", "next-machine", "enlarge-tab", "prepare-lesson", "add-step"),
)


def join(window: Window) -> None:
    """Put the window's body into a frame, and add Present to the menus and slides to Export."""
    workspace = window.workspace
    window.takeCentralWidget()
    frame = Frame(window.results, window.body, window.stage, window.tabs, Bar(window.results))
    window.setCentralWidget(frame)
    window.body.show()

    def present(presenting: bool) -> None:
        if presenting == workspace.presenting:
            return
        full = Qt.WindowState.WindowFullScreen
        if not presenting:  # first, or the returning parts would stretch the full window
            window.setWindowState(window.windowState() & ~full)
            QApplication.sync()
        window.commands.barred = _BARRED if presenting else ()
        frame.present(presenting)
        window.show_surroundings(not presenting)
        window.stage.canvas.setFocus()
        if presenting:
            window.setWindowState(window.windowState() | full)

    workspace.presentation_wanted.connect(present)
    toggle = Command(
        "present",
        tr("Present"),
        "F5",
        lambda: present(not workspace.presenting),
        checked=lambda: workspace.presenting,
    )

    def formats() -> Iterator[Format]:
        plain, keyed = (partial(_export_slides, window, with_key=key) for key in (False, True))
        if workspace.lesson.steps:
            purpose = tr("A page for each step of the lesson.")
            yield Format("paper", tr("Slides") + " (.pdf)", purpose, plain)
        if workspace.lesson.has_questions:
            purpose = tr("The same pages, with the solution of each question.")
            yield Format("paper", tr("Slides with the answers") + " (.pdf)", purpose, keyed)

    window.commands.add("teach", [None, toggle])
    window.exporting.sources.append(formats)


def _export_slides(window: Window, *, with_key: bool) -> None:
    """The slides are made by another process, so the window goes on as it is."""
    workspace = window.workspace
    request = (workspace.lesson, workspace.name, with_key)

    def slides(watch: Watch) -> bytes:
        watch.begin(later("Making slides"))
        return errand.ask(
            "svmgui.features.presenting.slides", request, tr("Making the slides"), watch
        )

    name = f"{Path(workspace.name).stem}-{'answers' if with_key else 'slides'}.pdf"
    usage = tr("Open the file in a PDF viewer, and show it on the whole screen.")
    write_file(window, workspace, tr("Export slides"), "PDF (*.pdf)", name, slides, usage)
