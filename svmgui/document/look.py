"""How a document is shown: the view and its layers, the panels beside it, and the whole screen."""

from typing import NamedTuple

import numpy as np

from svmgui import features
from svmgui.core.scaling import Scaling
from svmgui.core.settings import Settings
from svmgui.document.document import Document
from svmgui.document.duels import Duel
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import later

VIEWS = {
    "regions": later("Regions"),
    "votes": later("Votes"),
    "probability": later("Probability"),
    **{name: view.title for name, view in features.VIEWS.items()},
}
# The fields of a Look that are on or off.
LAYERS = ("margins", "support", "ambiguity", "arrows", "hulls", "numbers", "machine_lines")
LARGEST_FACTOR = 4.0  # by which the user's (w, b) may be multiplied or divided

MOST_NUMBERED = 12  # points: so many can be listed, and worked with by hand

CHART_IDS = ("confusion", "rates", "reliability", "roc", "threshold")
SOURCE_IDS = ("folds", "test", "training")
COMPARED_IDS = ("strategy", "kernel", "loss", "C", "gamma", "nu", "degree")


class OwnLine(NamedTuple):
    """A line of the user's own, through two handles on the plane."""

    first: tuple[float, float]
    second: tuple[float, float]
    revealed: bool = False  # whether the best line is shown beside it
    factor: float = 1.0  # on its w and b
    norm: float | None = None  # ‖w‖ where w was typed; otherwise the line gets the best one

    def handles(self, scaling: Scaling) -> Floats:
        """Return the two handles as the rows of a (2, 2) array, in scaled units."""
        return scaling.apply(np.array([self.first, self.second])).T


class Look(NamedTuple):
    """A view, by its key in VIEWS, with what is picked and which layers are on."""

    view: str = "regions"
    focus: int | None = None  # the class whose votes or probability are shaded; None: the winner's
    machine: int | None = None  # the machine that is shown alone
    margins: bool = True
    support: bool = True
    ambiguity: bool = True
    arrows: bool = True  # on mixed axes
    hulls: bool = False
    numbers: bool = False  # α, ξ and "f = ±1"
    machine_lines: bool = False
    line: OwnLine | None = None
    hidden: bool = False  # the solution, while a question waits for its answer
    numbered: bool = False  # the points still are, once it is solved
    # Where each duel has its own plane: the duel that is open on the canvas, and the row that is
    # followed through the duels. Rows to classify are numbered on from the last point.
    duel: Duel | None = None
    row: int | None = None
    points: bool = True  # False keeps them out of a picture that is to be passed on

    def plain(self) -> "Look":
        """Return the look of the whole model's regions alone, for a small plot among others."""
        return Look(margins=self.margins, support=self.support, ambiguity=self.ambiguity)


class Panels(NamedTuple):
    """What stands beside the plot, and how its own controls are set."""

    tab: str = "explain"
    topic: str = "losses"  # of the Theory tab
    chart: str = "confusion"  # the one of Evaluate's that a presentation shows
    source: str | None = None  # of Evaluate's figures; None is the test set if there is one
    compared: str | None = None  # the setting that the Compare view varies; None is the usual one
    frame: int | None = None  # of the SMO replay; None leaves the canvas to the fit
    pair: bool = False  # whether SMO shows one step's two α's, in place of the two objectives
    dual: bool = False  # whether the problem is shown in its dual form
    risen: float = 1.0  # how far the lift has gone
    shown: bool = True  # False gives a presentation's whole width to the plot


class Screen(NamedTuple):
    """A document, and how it is looked at."""

    document: Document
    look: Look = Look()
    box: tuple[float, ...] | None = None  # the view's centre, width and height; None fits the data
    probe: tuple[float, float] | None = None  # where it is pinned
    panels: Panels = Panels()


def shows_one_machine(document: Document, look: Look) -> bool:
    """Whether one f, with a boundary and margins of its own, is all that the canvas shows."""
    return _has_machines(document) and (look.machine is not None or document.class_count == 2)


def applies(layer: str, document: Document, look: Look) -> bool:
    """Whether the layer, which is one of LAYERS, would have anything to show."""
    if document.has_duels:
        return False
    regions = look.view == "regions"
    alone = shows_one_machine(document, look)
    is_solved = not is_solution_hidden(document, look)
    match layer:
        case "margins":
            is_moved = document.training is not None and document.training.settings.min_recall
            return is_solved and look.view in ("regions", "compare") and not is_moved
        case "support":
            return is_solved and document.settings.loss_info.has_support_vectors
        case "ambiguity":
            strategy = document.settings.strategy_for(document.class_count)
            is_many = document.class_count > 2
            has_zones = is_many and not alone and (strategy.can_tie or strategy.claims)
            is_drawn = look.view == "probability" or (is_many and look.view == "compare")
            return is_solved and (has_zones or is_drawn)
        case "arrows":
            return document.has_mixed_axes and look.view != "compare"
        case "hulls":
            return regions and has_one_line(document, look)
        case "numbers":
            return is_solved and regions and alone
        case "machine_lines":
            return is_solved and regions and _has_machines(document) and not alone
    raise NotImplementedError(f"no rule for the layer {layer!r}")


def has_one_line(document: Document, look: Look) -> bool:
    """Whether the canvas shows one linear machine, and the points that it learns from."""
    is_linear = document.settings.kernel_info.is_linear
    return is_linear and document.model is None and shows_one_machine(document, look)


def line_in_use(document: Document, look: Look) -> OwnLine | None:
    """Return the user's own line, if there is one and it can be shown."""
    if look.line and look.view == "regions" and has_one_line(document, look):
        return look.line
    return None


def is_solution_hidden(document: Document, look: Look) -> bool:
    """Whether the user is still looking for the solution, so that no view may give it away."""
    is_sought = look.line is not None and not look.line.revealed and has_one_line(document, look)
    return look.hidden or is_sought


def is_joint(document: Document) -> bool:
    """Whether the classes are trained together, so that no machine has a line of its own."""
    return document.settings.strategy_for(document.class_count).is_joint


def _has_machines(document: Document) -> bool:
    return document.class_count >= 2 and not (is_joint(document) or document.has_duels)


def subjects_for(settings: Settings, classes: int) -> list[str]:
    """The settings that have an effect here, the usual one to compare first."""
    strategy = ["strategy"] if classes > 2 else []
    cost = "C" if settings.nu is None else "nu"
    shape = [name for name in ("gamma", "degree") if name in settings.kernel_parameters]
    return [*strategy, "kernel", "loss", cost, *shape]


def subject_for(settings: Settings, classes: int, wanted: str | None) -> str:
    """What is compared in the place of `wanted`, which other settings may have left no meaning."""
    offered = subjects_for(settings, classes)
    stand_in = {"C": "nu", "nu": "C"}.get(wanted or "")
    usual = "kernel" if settings.axes == "duels" else offered[0]  # a duel has no strategy to show
    return next((name for name in (wanted, stand_in) if name and name in offered), usual)
