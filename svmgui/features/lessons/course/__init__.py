"""The bundled course. Each lesson is a module, whose `steps` function builds it."""

from importlib import import_module
from typing import NamedTuple

from svmgui.document.lesson import Lesson
from svmgui.document.project import Project, project_at
from svmgui.runtime.language import later


class Unit(NamedTuple):
    """A bundled lesson, as it is listed."""

    name: str
    title: str
    summary: str

    def project(self) -> Project:
        """Build the lesson, with its first step on screen."""
        module = import_module(f"{__name__}.{self.name.replace('-', '_')}")
        steps = tuple(step._replace(is_translated=True) for step in module.steps())
        return project_at(Lesson(steps), 0)._replace(is_handout=True)


COURSE = {
    unit.name: unit
    for unit in (
        Unit(
            "margins",
            later("Margins"),
            later("Which line is best, what holds it up, and what C buys."),
        ),
        Unit(
            "kernels",
            later("Kernels"),
            later("How a plane in a larger space draws a curve in this one."),
        ),
        Unit(
            "probabilities",
            later("Losses and probabilities"),
            later("From the hinge to Platt's sigmoid."),
        ),
        Unit(
            "many-classes",
            later("Many classes"),
            later("One against the rest, votes, ties and eliminations."),
        ),
        Unit(
            "exercises",
            later("Exercises"),
            later("Problems to work by hand, with a verdict on each answer."),
        ),
    )
}
