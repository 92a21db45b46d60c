"""What an author does to a lesson's steps. Each deed is one undo step."""

from typing import Any

from svmgui.document.lessons.lesson import Step, blank_step
from svmgui.document.lessons.questions import obstacle
from svmgui.document.screen import Screen
from svmgui.gui.state.workspace import Workspace
from svmgui.runtime.language import tr


def why_not_ask(question: str | None, screen: Screen) -> str | None:
    """What keeps this question from being asked of this screen, if anything does."""
    if question is None:
        return None
    return obstacle(question, screen)


def add_step(workspace: Workspace) -> None:
    """Make a step of all that is on screen, after the step in front."""
    lesson = workspace.lesson
    place = len(lesson.steps) if workspace.place is None else workspace.place + 1
    screen = _hiding(workspace.screen, hidden=False)
    has_subject = screen.panels.tab != "explain" or screen.probe is not None
    screen = screen._replace(panels=screen.panels._replace(shown=has_subject))
    inherited = workspace.step.controls if workspace.step else ()
    controls = tuple(filter(workspace.can_offer, inherited))
    step = blank_step(len(lesson.steps) + 1, screen, controls)
    steps = (*lesson.steps[:place], step, *lesson.steps[place:])
    workspace.prepare(True)
    workspace.change_lesson_and_screen(lesson._replace(steps=steps), place, screen)
    workspace.step_added.emit()


def update_step(workspace: Workspace) -> None:
    """The step in front takes all that is on screen, and keeps its words and its question."""
    place, step = _in_front(workspace)
    screen = _hiding(workspace.screen, hidden=step.question is not None)
    if step.question == "weights":  # the line is the author's own answer
        screen = screen._replace(look=screen.look._replace(line=None))
    if reason := why_not_ask(step.question, screen):
        workspace.tell(reason, refusal=True)
        return
    step = step._replace(screen=screen, answer=None, unchecked=None)
    lesson = workspace.lesson.with_step(place, step)
    workspace.change_lesson_and_screen(lesson, place, screen)
    workspace.tell(tr("Step {number} is updated.", number=place + 1))


def delete_step(workspace: Workspace) -> None:
    """The step in front goes, and its neighbour comes on screen."""
    place, _ = _in_front(workspace)
    steps = list(workspace.lesson.steps)
    del steps[place]
    lesson = workspace.lesson._replace(steps=tuple(steps))
    if steps:
        workspace.go_to_step(min(place, len(steps) - 1), lesson)
    else:
        workspace.change_lesson_and_screen(lesson, None, _hiding(workspace.screen, hidden=False))
    workspace.tell(tr("Step {number} is deleted. Undo brings it back.", number=place + 1))


def move_step(workspace: Workspace, by: int) -> None:
    """The step in front changes places with the next (1) or the one before (-1), if any."""
    place, _ = _in_front(workspace)
    steps = list(workspace.lesson.steps)
    if 0 <= place + by < len(steps):
        steps.insert(place + by, steps.pop(place))
        workspace.change_lesson(workspace.lesson._replace(steps=tuple(steps)), place + by)


def reword_step(workspace: Workspace, gesture: object, **words: str) -> None:
    """Set the title or the text of the step in front."""
    place, step = _in_front(workspace)
    if (changed := step.reworded(**words)) != step:
        workspace.change_lesson(workspace.lesson.with_step(place, changed), place, gesture)


def offer_controls(workspace: Workspace, controls: tuple[str, ...]) -> None:
    """The step in front has these in a presentation's bar."""
    place, step = _in_front(workspace)
    changed = step._replace(controls=controls)
    workspace.change_lesson(workspace.lesson.with_step(place, changed), place)


def ask_question(workspace: Workspace, question: str | None) -> None:
    """The step in front hides its solution and asks this, or with None asks nothing."""
    place, step = _in_front(workspace)
    if question != step.question:
        hidden = question is not None
        step = step._replace(screen=_hiding(step.screen, hidden), question=question)
        lesson = workspace.lesson.with_step(place, step._replace(answer=None, unchecked=None))
        workspace.change_lesson_and_screen(lesson, place, _hiding(workspace.screen, hidden))


def show_beside(workspace: Workspace, **panels: Any) -> None:
    """Set these fields of the Panels, in the step in front and on screen."""

    def changed(screen: Screen) -> Screen:
        return screen._replace(panels=screen.panels._replace(**panels))

    place, step = _in_front(workspace)
    if changed(step.screen) != step.screen:
        lesson = workspace.lesson.with_step(place, step._replace(screen=changed(step.screen)))
        workspace.change_lesson_and_screen(lesson, place, changed(workspace.screen))


def _in_front(workspace: Workspace) -> tuple[int, Step]:
    assert workspace.place is not None
    return workspace.place, workspace.lesson.steps[workspace.place]


def _hiding(screen: Screen, hidden: bool) -> Screen:
    return screen._replace(look=screen.look._replace(hidden=hidden, numbered=False))
