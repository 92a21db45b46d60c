"""All that is on screen at one moment."""

from typing import NamedTuple

from svmgui.document.document import Document
from svmgui.document.look import Look

TAB_IDS = ("explain", "points", "evaluate", "tune", "learn")
TOPIC_IDS = ("losses", "your-line", "path", "nu", "smo", "kernel-trick", "gram", "bumps", "platt")
CHART_IDS = ("confusion", "rates", "reliability", "roc", "threshold")
SOURCE_IDS = ("folds", "test", "training")


class Panels(NamedTuple):
    """What stands beside the plot, and how its own controls are set."""

    tab: str = "explain"
    topic: str = "losses"  # of Learn
    chart: str = "confusion"  # the one of Evaluate's that a presentation shows
    source: str | None = None  # of Evaluate's figures; None is the test set if there is one
    compared: str | None = None  # the setting that the Compare view varies; None is the usual one
    frame: int | None = None  # of the SMO replay; None leaves the canvas to the fit
    risen: float = 1.0  # how far the lift has gone
    spread: bool = False  # whether the lift is seen along its main directions
    shown: bool = True  # False gives a presentation's whole width to the plot


class Screen(NamedTuple):
    """A document, and how it is looked at."""

    document: Document
    look: Look = Look()
    box: tuple[float, ...] | None = None  # the view's centre, width and height; None fits the data
    probe: tuple[float, float] | None = None  # where it is pinned
    panels: Panels = Panels()
