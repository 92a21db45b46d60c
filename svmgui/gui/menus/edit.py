"""The Edit and Classes menus."""

from functools import partial

import numpy as np

from svmgui.gui.menus.figures import figures_menu
from svmgui.gui.menus.parts import Command, Entries, WindowParts
from svmgui.gui.state.workspace import NO_ROWS, Workspace
from svmgui.runtime.language import tr


def edit_menu(parts: WindowParts) -> Entries:
    """Undo, the clipboard and the selection."""
    workspace = parts.results.workspace
    exporting = parts.exporting
    yield Command(
        "undo",
        tr("Undo"),
        "Ctrl+Z",
        workspace.undo,
        enabled=lambda: workspace.history.can_undo,
        button_text="↶",
    )
    yield Command(
        "redo",
        tr("Redo"),
        "Ctrl+Shift+Z; Ctrl+Y",
        workspace.redo,
        enabled=lambda: workspace.history.can_redo,
        button_text="↷",
    )
    yield None
    yield Command("copy-picture", tr("Copy the picture"), "Ctrl+C", exporting.copy_picture)
    yield figures_menu(parts.window)
    yield Command(
        "copy-python", tr("Copy as Python"), "Ctrl+Shift+C", exporting.copy_python, needs_data=True
    )
    yield Command(
        "copy-command",
        tr("Copy as command"),
        "Ctrl+Shift+K",
        exporting.copy_command,
        needs_data=True,
    )
    yield Command("paste", tr("Paste cells"), "Ctrl+V", parts.opening.paste)
    yield None
    yield Command(
        "select-all",
        tr("Select all"),
        "Ctrl+A",
        lambda: workspace.select(np.arange(len(workspace.document.X))),
    )
    yield Command("back-out", tr("Back to the whole"), "Esc", partial(_back_out, parts))
    yield Command(
        "delete-selection",
        tr("Delete the selection"),
        "Del; Backspace",
        partial(_edit_selection, workspace, delete=True),
        needs_data=True,
    )
    yield Command(
        "relabel-selection",
        tr("Give the selection the picked class"),
        "L",
        partial(_edit_selection, workspace, delete=False),
        needs_data=True,
    )


def classes_menu(parts: WindowParts) -> Entries:
    """Its commands act on the picked class."""
    workspace = parts.results.workspace
    classes = parts.sidebar.classes
    yield Command("add-class", tr("Add class"), "A", classes.add, needs_data=True)
    yield Command("rename-class", tr("Rename class"), "F2", classes.rename, needs_data=True)
    yield Command("recolour-class", tr("Colour of class…"), "C", classes.recolour, needs_data=True)
    yield Command(
        "unknown-class", tr("Mark class as unknown"), "U", classes.mark_unknown, needs_data=True
    )
    yield Command(
        "swap-signs",
        tr("Swap +1 and −1"),
        "Shift+X",
        classes.swap_signs,
        enabled=lambda: bool(workspace.document.signs),
        needs_data=True,
    )
    yield Command("delete-class", tr("Delete class"), "Shift+Del", classes.delete, needs_data=True)
    yield None
    for k in range(9):
        yield Command(
            f"pick-class-{k + 1}",
            tr("Pick class {number}", number=k + 1),
            str(k + 1),
            partial(workspace.pick_class, k),
        )


def _back_out(parts: WindowParts) -> None:
    """One at a time: the presentation, a large tab, the selection, the probe, the machine."""
    workspace = parts.results.workspace
    if workspace.presenting:
        parts.present(False)
    elif parts.places.are_swapped:
        parts.places.swap(False)
    elif len(workspace.selection):
        workspace.select(NO_ROWS)
    elif workspace.pinned:
        workspace.move_probe(workspace.probe)
    else:
        workspace.change_look(machine=None)


def _edit_selection(workspace: Workspace, *, delete: bool) -> None:
    rows = workspace.selection
    label = workspace.current_class
    if len(rows):
        workspace.edit(
            lambda document: document.removed(rows) if delete else document.relabelled(rows, label)
        )
