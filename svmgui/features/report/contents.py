"""What a report says: the settings, the figures, the answers and the notes, all as plain text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmgui.analysis.formula import formula
from svmgui.core.scaling import Scaling
from svmgui.core.settings import Settings
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.lesson import Step
from svmgui.document.look import MOST_NUMBERED, Look, is_solution_hidden
from svmgui.document.project import Project
from svmgui.document.shown_settings import settings_that_apply
from svmgui.evaluation.score import Score
from svmgui.evaluation.validation import cross_validate, verdict_on
from svmgui.features.lessons.questions import answer_text, headed, judge
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr, tr_in
from svmgui.runtime.watch import Watch

_LONGEST_FORMULA = 90


class Entry(NamedTuple):
    """A text, with a label to its left unless that is empty."""

    label: str
    text: str


class Section(NamedTuple):
    """A heading, and what stands under it."""

    title: str
    entries: list[Entry]


def reported_look(project: Project) -> Look:
    """The screen's, so that a report hides whatever the window hides."""
    return project.look or Look(hidden=_is_asking(project))


def _is_asking(project: Project) -> bool:
    return project.place is not None and project.lesson.steps[project.place].question is not None


def sections_of(project: Project, fit: Fit, look: Look, watch: Watch) -> list[Section]:
    """Those that have anything to say. It cross-validates, so call it in a worker."""
    is_hidden = is_solution_hidden(fit.document, look)
    figures = [Entry("", tr("The solution is hidden."))]
    if not is_hidden:
        figures = list(_figures(fit, watch, is_exercise=_is_asking(project)))
    notes = project.lesson.notes.strip()
    sections = [
        Section(tr("Settings"), list(_settings(fit.document))),
        Section(tr_in("report", "Figures"), figures),
        Section(tr_in("report", "Answers"), list(_answers(project.lesson.steps, watch))),
        Section(tr("Notes"), [Entry("", notes)] if notes else []),
    ]
    return [section for section in sections if section.entries]


def _settings(document: Document) -> Iterator[Entry]:
    counted = zip(document.classes, document.counts, strict=True)
    counts = {k: f"{info.name}: {n:,}" for k, (info, n) in enumerate(counted) if n}
    for k, sign in document.signs.items():
        if k in counts:
            counts[k] += " (y = +1)" if sign > 0 else " (y = −1)"
    title = tr("Support vectors") if document.model else tr("Training points")
    yield Entry(title, ",  ".join(counts.values()))
    across, up, _ = document.columns
    if document.has_mixed_axes:  # their names are ours, and are stored in English
        across, up = tr(across), tr(up)
    if document.scaling == Scaling():
        yield Entry(tr("Axes"), tr("{across} and {up}, not scaled", across=across, up=up))
    else:
        yield Entry(tr("Axes"), tr("{across} and {up}, standardised", across=across, up=up))
    for shown in settings_that_apply(document).values():
        if text := shown.in_report(document):
            yield Entry(tr(shown.title), text)
    if note := document.own_cells.group_note():
        yield Entry(tr("Groups"), note)


def _figures(fit: Fit, watch: Watch, *, is_exercise: bool) -> Iterator[Entry]:
    model = fit.model
    if len(model.classes) == 2 and (f := formula(model, 0)) and len(f) <= _LONGEST_FORMULA:
        yield Entry(tr("Machine"), f"f = {f}")
    if model.has_support_vectors:
        yield Entry(tr("Support vectors"), f"{len(model.support):,}")
    if not model.converged:
        yield Entry(tr("Solver"), tr("It did not converge."))
    if fit.data is None:
        return
    if not is_exercise and len(fit.data.X) > MOST_NUMBERED:  # or the folds would mean nothing
        try:
            score = cross_validate(fit.data, model.settings, watch).score
            text = _with_notes(score, model.settings)
        except SvmguiError as error:
            text = str(error)
        yield Entry(tr("Cross-validated accuracy"), text)
    if fit.data.has_chosen_axes:
        text = tr(
            "{score}, which is no result: the axes were chosen from these points", score=fit.score
        )
    else:
        text = str(fit.score)
    yield Entry(tr("Training accuracy"), text)
    if count := np.count_nonzero(fit.document.test):
        yield Entry(tr("Test points"), f"{count:,}")
        yield Entry(tr("Test accuracy"), _with_notes(fit.test_score(watch), model.settings))


def _with_notes(score: Score, settings: Settings) -> str:
    return f"{verdict_on(score, settings)}\n{score.notes()}".strip()


def _answers(steps: tuple[Step, ...], watch: Watch) -> Iterator[Entry]:
    for number, step in enumerate(steps, 1):
        if step.question:
            yield Entry(
                f"{number}. {step.shown_title}", _marked(step, watch) or tr("Not answered.")
            )


def _marked(step: Step, watch: Watch) -> str | None:
    """The answer and its verdict. A stored answer that cannot be read counts as none."""
    if step.answer is None:
        return None
    try:
        verdict = judge(step, step.answer, watch)
    except SvmguiError:
        return None
    return f"{answer_text(step, step.answer)}\n{headed(verdict)}"
