"""The View menu."""

from functools import partial

from svmgui.document.layers import applies
from svmgui.document.look import VIEWS
from svmgui.drawing.basics.theme import DARK
from svmgui.gui.menus.language import language_menu
from svmgui.gui.menus.parts import Command, Entries, WindowParts
from svmgui.gui.sidebar.sidebar import LAYERS
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.tabs.tabs import TABS
from svmgui.picture.viewport import zoomed
from svmgui.runtime.language import later, tr

_VIEW_TIPS = {
    "regions": later("The class of every place, with boundaries and margins"),
    "votes": later("How many duels the winner, or one class, wins"),
    "probability": later("The calibrated probability of the top class, or of one class"),
    "compare": later("Strategies, kernels, losses, or values of C, γ or ν, side by side"),
}


def view_menu(parts: WindowParts) -> Entries:
    """None of its commands is an undo step."""
    workspace = parts.results.workspace
    for number, (view, title) in enumerate(VIEWS.items(), 1):
        show = partial(workspace.change_look, view=view)
        showing = partial(lambda view: workspace.look.view == view, view)
        yield Command(
            f"view-{view}",
            tr(title),
            f"Ctrl+{number}",
            show,
            tr(_VIEW_TIPS[view]),
            showing,
            applies=partial(_offers_view, workspace, view),
        )
    yield None
    for name, layer in LAYERS.items():
        shown = partial(lambda name: getattr(workspace.look, name), name)
        toggle = partial(_toggle_layer, workspace, name)
        offered = partial(lambda name: applies(name, workspace.document, workspace.look), name)
        yield Command(
            f"layer-{name}", tr(layer.title), layer.key, toggle, tr(layer.tip), shown, offered
        )
    yield Command(
        "next-machine",
        tr("Next machine"),
        ".",  # which blanks a presentation
        partial(parts.stage.strip.step, 1),
        enabled=lambda: workspace.look.view != "compare" and not workspace.presenting,
    )
    yield Command(
        "previous-machine",
        tr("Previous machine"),
        ",",
        partial(parts.stage.strip.step, -1),
        enabled=lambda: workspace.look.view != "compare",
    )
    yield None
    yield Command(
        "fit-to-data",
        tr("Fit to data"),
        "F; Ctrl+0",
        workspace.fit_to_data,
        tr("Pan and zoom to show every point"),
    )
    yield Command("zoom-in", tr("Zoom in"), "+; Ctrl++; Ctrl+=", partial(_zoom, workspace, 0.8))
    yield Command("zoom-out", tr("Zoom out"), "-; Ctrl+-", partial(_zoom, workspace, 1.25))
    yield None
    for number, (name, tab) in enumerate(TABS.items(), 1):
        pick = partial(parts.tabs.pick, name)
        yield Command(f"tab-{name}", tr("{title} tab", title=tr(tab.title)), f"Alt+{number}", pick)
    places = parts.places
    yield Command(
        "enlarge-tab",
        tr("Enlarge the tab"),
        "F6",
        lambda: places.swap(not places.are_swapped),
        tr("Let this tab and the canvas change places"),
        checked=lambda: places.are_swapped,
        enabled=lambda: not workspace.presenting,
        button_text="⇄",
    )
    yield None
    yield Command(
        "dark-theme",
        tr("Dark theme"),
        "Ctrl+D",
        parts.toggle_theme,
        checked=lambda: workspace.theme is DARK,
    )
    yield language_menu(parts.window)
    yield Command(
        "present",
        tr("Presentation"),
        "F5",
        lambda: parts.present(not workspace.presenting),
        checked=lambda: workspace.presenting,
    )


def _offers_view(workspace: Workspace, view: str) -> bool:
    """Two classes have no votes to count. The view that is in use stays in sight."""
    return view != "votes" or workspace.has_many_classes or workspace.look.view == view


def _toggle_layer(workspace: Workspace, layer: str) -> None:
    workspace.change_look(**{layer: not getattr(workspace.look, layer)})


def _zoom(workspace: Workspace, factor: float) -> None:
    box = workspace.box
    workspace.show_box(zoomed(box, workspace.document.scaling, factor, (box.x, box.y)))
