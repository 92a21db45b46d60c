"""What counts as work that closing would lose, and what is only play."""

from svmgui.document.document import Document
from svmgui.document.work.history import State


def is_modified(state: State) -> bool:
    """Steps, answers and notes are work. Moving through steps, or within one, is not."""
    work = state.origin.work
    document = state.document
    if work.saved is None or state.lesson != work.saved_lesson:
        return True
    if state.lesson.steps:
        return has_loose_changes(state) and not _are_alike(document, work.saved)
    if work.path is None and not state.origin.is_table:  # a sample's settings are there to be tried
        return not _have_same_rows(document, work.saved)
    return not _are_alike(document, work.saved)


def has_loose_changes(state: State) -> bool:
    """Whether the document was changed for a lesson, and has not been put in a step."""
    return state.is_draft and not is_in_a_step(state)


def is_in_a_step(state: State) -> bool:
    """Whether the step in front holds the document as it is."""
    step = None if state.place is None else state.lesson.steps[state.place]
    return step is not None and _are_alike(state.document, step.screen.document)


def _are_alike(document: Document, kept: Document) -> bool:
    same_settings = document.settings == kept.settings and document.signs == kept.signs
    return same_settings and _have_same_rows(document, kept)


def _have_same_rows(document: Document, kept: Document) -> bool:
    return (
        document.classes == kept.classes
        and document.columns == kept.columns
        and document.same_points(kept)
        and (document.unlabelled is kept.unlabelled or document.model is not None)
    )
