"""All that the explorer can do without, and the one table through which each feature joins it.

Each feature is a folder with its own numbers, figures, panel and words. The rest of the program
knows a feature only by its lines here. A line names a *place*, "module:name" within this package,
and `load` imports the place when it is first wanted. So this file loads neither Qt nor a feature.

Project files store the keys of TABS, TOPICS and VIEWS, so a key never changes.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from svmgui.runtime.language import later


class Page(NamedTuple):
    """A widget that the user picks by its title. The class at `place` is given the `Results`."""

    title: str
    place: str
    tip: str = ""
    loads_test_sets: bool = False  # the class is also given a function that asks for a test set
    rehearsal: str = ""  # a topic's f(model, data, m, watch) whose loops are to be compiled early


# The tabs on the right.
TABS = {
    "explain": Page(
        later("Explain"),
        "explain.panel:ExplainPanel",
        later("See why the place at the cross gets its class."),
    ),
    "points": Page(
        later("Points"),
        "points.panel:PointsPanel",
        later("List every point with its numbers, and see the classifier's formula."),
    ),
    "evaluate": Page(
        later("Evaluate"),
        "evaluate.panel:EvaluatePanel",
        later("See how good the model is on points that it was not trained on."),
        loads_test_sets=True,
    ),
    "tune": Page(
        later("Tune"),
        "tune.panel:TunePanel",
        later("Let svmgui search for good values of C and γ."),
    ),
    "learn": Page(
        later("Theory"),
        "theory.panel:TheoryPanel",
        later(
            "See the mathematics at work on your points: the losses, the dual, the kernel "
            "trick and the solver."
        ),
    ),
}

# The topics of the Theory tab.
TOPICS = {
    "losses": Page(later("Losses"), "theory.losses:LossTopic"),
    "your-line": Page(later("Your line"), "theory.your_line:YourLineTopic"),
    "problem": Page(later("The primal and the dual"), "theory.problem:ProblemTopic"),
    "path": Page(later("The path of C"), "theory.path.view:PathTopic"),
    "nu": Page(later("ν and its two bounds"), "theory.nu:NuTopic"),
    "smo": Page("SMO", "theory.smo.view:ReplayTopic", rehearsal="theory.smo.numbers:record"),
    "kernel-trick": Page(later("Kernel trick"), "theory.lift.view:LiftTopic"),
    "gram": Page(later("Gram matrix"), "theory.gram:GramTopic"),
    "bumps": Page(later("Bumps"), "theory.bumps.view:BumpsTopic"),
    "platt": Page(later("Platt's sigmoid"), "theory.platt:PlattTopic"),
}

# The views that take the place of the canvas.
VIEWS = {
    "compare": Page(later("Compare"), "compare.view:CompareView"),
}

# The function that draws each of those views on paper. See `plot.paper.pictures.project_drawing`.
DRAWINGS = {"compare": "compare.picture:comparison_drawing"}

# What takes the place of the one plot where each duel has a plane: in the window, and on paper.
TRIANGLE = "duels.view:TriangleView"
TRIANGLE_DRAWING = "duels.picture:triangle_drawing"

# The function that writes a model as a web page. See `document.exporting`.
WEB_PAGE = "page.writing:write_page"

# The functions that are given each new `Window`, to add their parts and commands in this order.
WINDOW_PARTS = (
    "lessons.playing:join",
    "presenting.menu:join",
    "report.menu:join",
)

# The commands of the command line: the place of each, and its line in `svmgui --help`.
COMMANDS = {
    "evaluate": (
        "evaluate.command:evaluate",
        "cross-validate, and list the rows that are probably mislabelled",
    ),
    "tune": ("tune.command:tune", "cross-validate a grid of C (or nu) and gamma"),
    "compare": (
        "compare.command:compare",
        "compare strategies, kernels, losses, or values of C, gamma or nu",
    ),
    "report": (
        "report.command:report",
        "write one page of PDF with the settings, picture, figures, answers and notes",
    ),
    "slides": ("presenting.command:slides", "write a lesson's steps as a PDF, with no display"),
    "mark": ("lessons.command:mark", "mark students' files against a lesson, and write a CSV file"),
    "lessons": ("lessons.command:lessons", "list the bundled lessons; `svmgui NAME` opens one"),
}

# The places of dictionaries whose keys may stand for a file. Each value has a method `project`.
NAMED_PROJECTS: tuple[str, ...] = ("lessons.course:COURSE",)


def named_project(name: str) -> Any:
    """Return what a feature offers under this name, such as a lesson. A file comes first."""
    if name == "-" or Path(name).is_file():
        return None
    offers = map(load, NAMED_PROJECTS)
    return next((offer[name] for offer in offers if name in offer), None)


def load(place: str) -> Any:
    """Import and return what a place names, such as "tune.panel:TunePanel"."""
    return resolve_name(f"{__name__}.{place}")
