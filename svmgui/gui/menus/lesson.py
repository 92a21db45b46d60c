"""The commands that open, play and prepare lessons."""

from collections.abc import Iterator
from functools import partial

from svmgui.document.course import COURSE
from svmgui.gui.lessons.authoring import add_step, update_step
from svmgui.gui.menus.parts import Command, Parts
from svmgui.runtime.language import tr


def lesson_commands(parts: Parts) -> Iterator[Command | None]:
    """None is a line."""
    workspace = parts.results.workspace
    for number, unit in enumerate(COURSE.values(), 1):
        start = partial(parts.opening.open_lesson, unit)
        yield Command(
            f"lesson-{unit.name}", tr(unit.title), f"Ctrl+L, {number}", start, tr(unit.summary)
        )
    yield None
    # These stay enabled at the first and last step, or the key would go on to a slider.
    for name, text, keys, run in (
        ("next-step", tr("Next step"), "PgDown", partial(workspace.turn_step, 1)),
        ("previous-step", tr("Previous step"), "PgUp", partial(workspace.turn_step, -1)),
        ("restore-step", tr("Put the step back"), "R", workspace.restore_step),
    ):
        yield Command(name, text, keys, run, enabled=lambda: bool(workspace.lesson.steps))
    yield None
    yield Command(
        "prepare-lesson",
        tr("Prepare a lesson"),
        "Ctrl+Shift+L",
        lambda: workspace.prepare(not workspace.preparing),
        checked=lambda: workspace.preparing,
        enabled=lambda: not workspace.presenting,
        needs_data=True,
    )
    yield Command(
        "add-step",
        tr("Add step"),
        "Ctrl+Shift+A",
        partial(add_step, workspace),
        enabled=lambda: not workspace.presenting,
        needs_data=True,
    )
    yield Command(
        "update-step",
        tr("Update step"),
        "Ctrl+Shift+D",
        partial(update_step, workspace),
        enabled=lambda: workspace.preparing and bool(workspace.step) and not workspace.presenting,
    )
