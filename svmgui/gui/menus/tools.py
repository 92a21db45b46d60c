"""The Tools menu."""

from functools import partial

from svmgui.document.layers import has_one_line
from svmgui.gui.menus.parts import Command, Entries, Parts
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.topics.your_line import start_line

_TOOLS = {  # each one's title, key and tip
    "point": ("Point", "P", "Click to add a point, drag one to move it, drag empty space to pan"),
    "brush": ("Brush", "B", "Spray points of the picked class"),
    "erase": ("Erase", "E", "Rub points out"),
    "select": ("Select", "S", "Select points, to move, relabel or delete them"),
}


def tools_menu(parts: Parts) -> Entries:
    """What the mouse does on the canvas, and the slow work."""
    workspace = parts.results.workspace
    canvas = parts.stage.canvas
    for tool, (title, keys, tip) in _TOOLS.items():
        using = partial(lambda tool: canvas.tool == tool, tool)
        yield Command(
            f"tool-{tool}",
            title,
            keys,
            partial(canvas.use_tool, tool),
            tip,
            using,
            obstacle=partial(canvas.why_no_tool, tool),
            needs_data=True,
        )
    yield None
    yield Command(
        "larger-brush", "Larger brush", "]", partial(canvas.resize_tool, 1.25), needs_data=True
    )
    yield Command(
        "smaller-brush", "Smaller brush", "[", partial(canvas.resize_tool, 0.8), needs_data=True
    )
    yield Command(
        "snap",
        "Snap to grid",
        "G",
        lambda: canvas.use_snap(not canvas.snap),
        checked=lambda: canvas.snap,
        button_text="Snap",
        obstacle=canvas.why_no_snap,
        needs_data=True,
    )
    yield Command(
        "pin-probe",
        "Pin the probe",
        "X",
        partial(_toggle_pin, workspace),
        checked=lambda: workspace.pinned,
    )
    yield Command(
        "your-line",
        "Your line",
        "Y",
        partial(_toggle_line, parts),
        "Hide the solution, and look for it with a line of your own",
        checked=lambda: workspace.own_line is not None,
        needs_data=True,
    )
    yield None
    yield Command(
        "cross-validate",
        "Cross-validate",
        "Ctrl+R",
        parts.results.validate,
        needs_data=True,
    )
    yield Command("cancel-fit", "Cancel the fit", "Ctrl+.", parts.results.cancel)


def _toggle_line(parts: Parts) -> None:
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
