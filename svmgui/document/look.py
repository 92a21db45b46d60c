"""What the canvas is asked to show of a model."""

from typing import NamedTuple

import numpy as np

from svmgui.core.scaling import Scaling
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import later

VIEWS = {
    "regions": later("Regions"),
    "votes": later("Votes"),
    "probability": later("Probability"),
    "compare": later("Compare"),
}
# The fields of a Look that are on or off.
LAYERS = ("margins", "support", "ambiguity", "arrows", "hulls", "numbers", "machine_lines")
LARGEST_FACTOR = 4.0  # by which the user's (w, b) may be multiplied or divided


class OwnLine(NamedTuple):
    """A line of the user's own, through two handles on the plane."""

    first: tuple[float, float]
    second: tuple[float, float]
    revealed: bool = False  # whether the best line is shown beside it
    factor: float = 1.0  # on its w and b
    norm: float | None = None  # ‖w‖ where w was typed; otherwise the line gets the best one

    def handles(self, scaling: Scaling) -> Floats:
        """(2, 2): a row for each, in scaled units."""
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

    def plain(self) -> "Look":
        """The whole model's regions with nothing added, for a small plot among others."""
        return Look(margins=self.margins, support=self.support, ambiguity=self.ambiguity)
