"""The commands that open, play and prepare lessons."""

from functools import partial

from PySide6.QtWidgets import QMenu

from svmgui.document.course import COURSE
from svmgui.document.lessons.questions import cost_text
from svmgui.gui.lessons.authoring import add_step, update_step
from svmgui.gui.menus.parts import Command, Entries, WindowParts
from svmgui.runtime.language import plural, tr


def lesson_commands(parts: WindowParts) -> Entries:
    """For the Lesson menu."""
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
    yield _own_points_menu(parts)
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
    yield Command(
        "hand-out",
        tr("Hand out…"),
        "Ctrl+Shift+H",
        parts.saving.hand_out,
        tr("Write the copy that students play, with no answers, notes or other cells of the rows"),
        enabled=lambda: bool(workspace.lesson.steps),
    )


def _own_points_menu(parts: WindowParts) -> QMenu:
    """In sight only while steps have taken the screen from points of the user's own."""
    workspace = parts.results.workspace
    menu = QMenu(tr("Your own points"), parts.window)
    menu.setObjectName("own-points")

    def forget() -> None:
        workspace.change_lesson(workspace.lesson._replace(own=()), workspace.place)

    def fill() -> None:
        menu.clear()
        for index, screen in enumerate(workspace.lesson.own):
            settings = screen.document.settings
            text = plural(
                "{count:,} point · {kernel} · {cost}",
                "{count:,} points · {kernel} · {cost}",
                len(screen.document.X),
                kernel=tr(settings.kernel_info.title),
                cost=cost_text(settings),
            )
            menu.addAction(text, partial(workspace.bring_back, index))
        menu.addSeparator()
        menu.addAction(tr("Forget them all"), forget)

    menu.aboutToShow.connect(fill)
    workspace.lesson_changed.connect(
        lambda: menu.menuAction().setVisible(bool(workspace.lesson.own))
    )
    return menu
