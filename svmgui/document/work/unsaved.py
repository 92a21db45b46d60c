"""What counts as work that closing would lose, and how it outlasts the steps of a lesson.

The user's own points are those that no step holds. They are work in every project but a handout.
They are either on screen or in the lesson's `own`, and moving between the two changes nothing.
"""

from svmgui.document.document import Document
from svmgui.document.lessons.lesson import Lesson
from svmgui.document.screen import Screen
from svmgui.document.work.history import State


def is_modified(state: State) -> bool:
    """Whether the steps, the answers, the notes or the user's own points are not as saved."""
    work = state.origin.work
    lesson, saved = state.lesson, work.saved_lesson
    if work.saved is None or (lesson.steps, lesson.notes) != (saved.steps, saved.notes):
        return True
    if work.is_handout:
        return False
    is_sample = (
        work.path is None and not state.origin.is_table
    )  # its settings are there to be tried
    match = _have_same_rows if is_sample else _are_alike
    now, before = _own_documents(state.document, lesson), _own_documents(work.saved, saved)
    return not (
        all(any(match(one, other) for other in before) for one in now)
        and all(any(match(one, other) for other in now) for one in before)
    )


def own_after_leaving(state: State, screen: Screen) -> tuple[Screen, ...]:
    """The lesson's `own`, once other points have taken the place of this screen."""
    origin, document, own = state.origin, state.document, state.lesson.own
    is_in_the_file = origin.work.saved is not None and _are_alike(document, origin.work.saved)
    is_untouched = not len(document.X) or (origin.is_sample and _are_alike(document, origin.first))
    if (
        origin.work.is_handout
        or (is_untouched and not is_in_the_file)
        or is_in_a_step(document, state.lesson)
        or any(_are_alike(document, each.document) for each in own)
    ):
        return own
    screen = screen._replace(look=screen.look._replace(hidden=False, numbered=False))
    # The first is the project's document in its file. A change to a step must not displace that.
    return (screen, *own) if state.place is None else (*own, screen)


def is_in_a_step(document: Document, lesson: Lesson) -> bool:
    """Whether any step holds the document as it is."""
    return any(_are_alike(document, step.screen.document) for step in lesson.steps)


def _own_documents(shown: Document, lesson: Lesson) -> list[Document]:
    documents = [shown, *(screen.document for screen in lesson.own)]
    return [document for document in documents if not is_in_a_step(document, lesson)]


def _are_alike(document: Document, kept: Document) -> bool:
    same_settings = document.settings == kept.settings and document.signs == kept.signs
    return same_settings and _have_same_rows(document, kept)


def _have_same_rows(document: Document, kept: Document) -> bool:
    return (
        document.classes == kept.classes
        and document.columns == kept.columns
        and document.same_points(kept)
        and document.cells is kept.cells
        and (document.unlabelled is kept.unlabelled or document.model is not None)
    )
