"""What the canvas is asked to show of a model."""

from typing import NamedTuple

VIEWS = {"regions": "Regions", "votes": "Votes", "probability": "Probability", "compare": "Compare"}
LAYERS = ("margins", "support", "ambiguity", "arrows")  # the fields of a Look that are on or off


class Look(NamedTuple):
    """A view, by its key in VIEWS, with what is picked and which layers are on."""

    view: str = "regions"
    focus: int | None = None  # the class whose votes or probability are shaded; None: the winner's
    machine: int | None = None  # the machine that is shown alone
    margins: bool = True
    support: bool = True
    ambiguity: bool = True
    arrows: bool = True  # on mixed axes
