"""The File menu."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QMenu

from svmgui.gui.files.saving import recent_files
from svmgui.gui.menus.parts import Command, Entries, WindowParts
from svmgui.gui.menus.reporting import report_commands
from svmgui.runtime.language import tr


def file_menu(parts: WindowParts) -> Entries:
    """Work in, and results out."""
    workspace = parts.results.workspace
    opening = parts.opening
    saving = parts.saving
    exporting = parts.exporting
    yield Command("new", tr("New"), "Ctrl+N", opening.new)
    yield Command(
        "open", tr("Open…"), "Ctrl+O", opening.choose, tr("Open a table, a project or a model")
    )
    yield _recent_menu(parts)
    yield Command(
        "samples",
        tr("Samples…"),
        "Ctrl+Shift+O",
        opening.choose_sample,
        tr("Lessons, and data that each make a point"),
    )
    yield Command("generate", tr("Generate…"), "Ctrl+G", opening.generate, needs_data=True)
    yield None
    yield Command(
        "choose-columns", tr("Choose columns…"), "Ctrl+K", opening.choose_columns, needs_data=True
    )
    yield Command(
        "load-test-set", tr("Load a test set…"), "Ctrl+T", opening.choose_test_set, needs_data=True
    )
    yield None
    yield from _classifying(parts)
    yield None
    yield Command("save", tr("Save"), "Ctrl+S", saving.save, needs_data=True)
    yield Command("save-as", tr("Save as…"), "Ctrl+Shift+S", saving.save_as, needs_data=True)
    yield Command(
        "revert",
        tr("Revert to saved"),
        "Ctrl+Shift+R",
        opening.revert,
        enabled=lambda: workspace.path is not None,
    )
    yield Command(
        "export",
        tr("Export…"),
        "Ctrl+E",
        exporting.choose,
        tr("Write the model, the picture or the points"),
    )
    yield from report_commands(parts)
    yield None
    yield Command("quit", tr("Quit"), "Ctrl+Q", parts.window.close)


def _classifying(parts: WindowParts) -> Iterator[Command]:
    workspace = parts.results.workspace
    classifying = parts.classifying

    def has_rows() -> bool:
        return workspace.document.unlabelled is not None

    yield Command("classify", tr("Classify a table…"), "Ctrl+Shift+T", classifying.choose)
    yield Command(
        "save-classified",
        tr("Save the classified rows…"),
        "Ctrl+Shift+E",
        classifying.save,
        enabled=has_rows,
    )
    yield Command(
        "clear-classified",
        tr("Clear the classified rows"),
        "Shift+U",
        classifying.clear,
        enabled=has_rows,
    )


def _recent_menu(parts: WindowParts) -> QMenu:
    menu = QMenu(tr("Open recent"), parts.window)

    def fill() -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(str(path).replace("&", "&&"), partial(parts.opening.open, path))
        if menu.isEmpty():
            menu.addAction(tr("None yet")).setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu
