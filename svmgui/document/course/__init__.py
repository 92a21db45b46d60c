"""The bundled course. Each lesson is a module, whose `steps` function builds it."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from svmgui.document.lessons.lesson import Lesson
from svmgui.document.project import Project, project_at


class Unit(NamedTuple):
    """A bundled lesson, as it is listed."""

    name: str
    title: str
    summary: str

    def project(self) -> Project:
        """At its first step."""
        module = import_module(f"{__name__}.{self.name.replace('-', '_')}")
        return project_at(Lesson(tuple(module.steps())), 0)


COURSE = {
    unit.name: unit
    for unit in (
        Unit("margins", "Margins", "Which line is best, what holds it up, and what C buys."),
        Unit("kernels", "Kernels", "How a plane in a larger space draws a curve in this one."),
        Unit("probabilities", "Losses and probabilities", "From the hinge to Platt's sigmoid."),
        Unit("many-classes", "Many classes", "One against the rest, votes, ties and eliminations."),
        Unit("exercises", "Exercises", "Problems to work by hand, with a verdict on each answer."),
    )
}


def unit_named(source: str) -> Unit | None:
    """A file of the same name comes first."""
    return None if Path(source).is_file() else COURSE.get(source)
