"""The Tools menu."""

from functools import partial

from svmgui.document.layers import has_one_line
from svmgui.gui.menus.parts import Command, Entries, WindowParts
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.topics.your_line import start_line
from svmgui.runtime.language import tr, tr_in


def tools_menu(parts: WindowParts) -> Entries:
    """What the mouse does on the canvas, and the slow work."""
    workspace = parts.results.workspace
    canvas = parts.stage.canvas

    def is_in_sight() -> bool:
        """Whether both the toolbar and the canvas are, so that a tool can be seen to be on."""
        return not workspace.presenting and workspace.look.view != "compare"

    tools = {  # each one's title, key and tip
        "point": (
            tr_in("tool", "Point"),
            "P",
            tr("Click to add a point, drag one to move it, drag empty space to pan"),
        ),
        "brush": (tr_in("tool", "Brush"), "B", tr("Spray points of the picked class")),
        "erase": (tr_in("tool", "Erase"), "E", tr("Rub points out")),
        "select": (
            tr_in("tool", "Select"),
            "S",
            tr("Select points, to move, relabel or delete them"),
        ),
    }
    for tool, (title, keys, tip) in tools.items():
        using = partial(lambda tool: is_in_sight() and canvas.tool == tool, tool)
        yield Command(
            f"tool-{tool}",
            title,
            keys,
            partial(canvas.use_tool, tool),
            tip,
            using,
            is_in_sight,
            obstacle=partial(canvas.why_no_tool, tool),
            needs_data=True,
        )
    yield None
    for name, title, keys, factor in (
        ("larger-brush", tr("Larger brush"), "]", 1.25),
        ("smaller-brush", tr("Smaller brush"), "[", 0.8),
    ):
        resize = partial(canvas.resize_tool, factor)
        yield Command(name, title, keys, resize, enabled=is_in_sight, needs_data=True)
    yield Command(
        "snap",
        tr("Snap to grid"),
        "G",
        lambda: canvas.use_snap(not canvas.snap),
        checked=lambda: canvas.snap,
        enabled=is_in_sight,
        button_text=tr("Snap"),
        obstacle=canvas.why_no_snap,
        needs_data=True,
    )
    yield Command(
        "pin-probe",
        tr("Pin the probe"),
        "X",
        partial(_toggle_pin, workspace),
        checked=lambda: workspace.pinned,
    )
    yield Command(
        "your-line",
        tr("Your line"),
        "Y",
        partial(_toggle_line, parts),
        tr("Hide the solution, and look for it with a line of your own"),
        checked=lambda: workspace.own_line is not None,
        needs_data=True,
    )
    yield None
    yield Command(
        "cross-validate", tr("Cross-validate"), "Ctrl+R", parts.results.validate, needs_data=True
    )
    yield Command("cancel-fit", tr("Cancel the fit"), "Ctrl+.", parts.results.cancel)


def _toggle_line(parts: WindowParts) -> None:
    """Where there can be no line yet, the page says why, and offers what it takes."""
    workspace = parts.results.workspace
    if workspace.own_line:
        workspace.change_look(line=None)
        return
    parts.tabs.pick("learn")
    parts.tabs.current_panel().pick("your-line")  # type: ignore[attr-defined]
    if has_one_line(workspace.document, workspace.look):
        start_line(workspace)


def _toggle_pin(workspace: Workspace) -> None:
    centre = (workspace.box.x, workspace.box.y)
    workspace.move_probe(workspace.probe or centre, pinned=not workspace.pinned)
