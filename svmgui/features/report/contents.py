"""What a report says: the settings, the figures, the answers and the notes, all as plain text."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

import numpy as np

from svmgui.analysis.formula import formula
from svmgui.core.plane import AXES
from svmgui.core.scaling import Scaling
from svmgui.core.settings import Settings
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.lesson import Step
from svmgui.document.look import MOST_NUMBERED, Look, is_solution_hidden
from svmgui.document.project import Project
from svmgui.document.shown_settings import settings_that_apply
from svmgui.evaluation.score import Score
from svmgui.evaluation.validation import Validation, cross_validate, verdict_on
from svmgui.exports.latex import Block, Heading, LatexTable
from svmgui.features.lessons.questions import question_of
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr, tr_in
from svmgui.runtime.watch import Watch

_LONGEST_FORMULA = 90
_BLANK = "_" * 48  # to write a name on

_Fact = tuple[str, str]  # a label, and the text beside it


def reported_look(project: Project) -> Look:
    """Return the screen's look, so that a report hides whatever the window hides."""
    return project.look or Look(hidden=_is_asking(project))


def _is_asking(project: Project) -> bool:
    return project.place is not None and project.lesson.steps[project.place].question is not None


def title_of(project: Project, name: str) -> list[Block]:
    """Return what stands above the picture: the name, the step, and a line for a name and date."""
    title: list[Block] = [Heading(name)]
    if project.place is not None:
        words = project.lesson.steps[project.place].shown_title
        title.append(tr("Step {number}: {title}", number=project.place + 1, title=words))
    day = date.today()
    today = tr("Date: {year}-{month:02}-{day:02}", year=day.year, month=day.month, day=day.day)
    return [*title, "\n" + tr("Name: {blank}", blank=_BLANK) + " " * 8 + today]


def validation_of(project: Project, fit: Fit, watch: Watch) -> Validation | str:
    """Cross-validate, or say why that fails. Where folds would mean nothing, the text is empty."""
    is_hidden = is_solution_hidden(fit.document, reported_look(project))
    if fit.data is None or is_hidden or _is_asking(project) or len(fit.data.X) <= MOST_NUMBERED:
        return ""
    try:
        return cross_validate(fit.data, fit.model.settings, watch)
    except SvmguiError as error:
        return str(error)


def sections_of(
    project: Project, fit: Fit, validation: Validation | str, watch: Watch
) -> list[Block]:
    """Return the sections that have anything to say. This is slow, so use a worker."""
    figures: Sequence[Sequence[str]] = [[tr("The solution is hidden.")]]
    if not is_solution_hidden(fit.document, reported_look(project)):
        figures = list(_figures(fit, validation, watch))
    notes = project.lesson.notes.strip()
    sections = {
        tr("Settings"): list(_settings(fit.document)),
        tr_in("report", "Figures"): figures,
        tr_in("report", "Answers"): list(_answers(project.lesson.steps, watch)),
        tr("Notes"): [[notes]] if notes else [],
    }
    blocks: list[Block] = []
    for title, rows in sections.items():
        if rows:
            blocks += [Heading(title), LatexTable([""] * len(rows[0]), rows)]
    return blocks


def _settings(document: Document) -> Iterator[_Fact]:
    counted = zip(document.classes, document.counts, strict=True)
    counts = {k: f"{info.name}: {n:,}" for k, (info, n) in enumerate(counted) if n}
    for k, sign in document.signs.items():
        if k in counts:
            counts[k] += " (y = +1)" if sign > 0 else " (y = −1)"
    title = tr("Support vectors") if document.model else tr("Training points")
    if counts:  # an opened model of duels has no points in common
        yield title, ",  ".join(counts.values())
    across, up, _ = document.columns
    if document.has_mixed_axes:  # their names are ours, and are stored in English
        across, up = tr(across), tr(up)
    if document.has_duels:
        yield tr("Axes"), tr(AXES["duels"])
    elif document.scaling == Scaling():
        yield tr("Axes"), tr("{across} and {up}, not scaled", across=across, up=up)
    else:
        yield tr("Axes"), tr("{across} and {up}, standardised", across=across, up=up)
    for shown in settings_that_apply(document).values():
        if text := shown.in_report(document):
            yield tr(shown.title), text
    if note := document.own_cells.group_note():
        yield tr("Groups"), note


def _figures(fit: Fit, validation: Validation | str, watch: Watch) -> Iterator[_Fact]:
    model = fit.model
    if len(model.classes) == 2 and (f := formula(model, 0)) and len(f) <= _LONGEST_FORMULA:
        yield tr("Machine"), f"f = {f}"
    if model.has_support_vectors:
        yield tr("Support vectors"), f"{len(model.support):,}"
    if not model.converged:
        yield tr("Solver"), tr("It did not converge.")
    if fit.data is None:
        return
    if isinstance(validation, Validation):
        yield tr("Cross-validated accuracy"), _with_notes(validation.score, model.settings)
    elif validation:
        yield tr("Cross-validated accuracy"), validation
    text = str(fit.score)
    if fit.data.has_chosen_axes:
        text = tr("{score}, which is no result: the axes were chosen from these points", score=text)
    yield tr("Training accuracy"), text
    if count := np.count_nonzero(fit.document.test):
        yield tr("Test points"), f"{count:,}"
        yield tr("Test accuracy"), _with_notes(fit.test_score(watch), model.settings)


def _with_notes(score: Score, settings: Settings) -> str:
    return f"{verdict_on(score, settings)}\n{score.notes()}".strip()


def _answers(steps: tuple[Step, ...], watch: Watch) -> Iterator[_Fact]:
    for number, step in enumerate(steps, 1):
        if step.question:
            yield f"{number}. {step.shown_title}", _marked(step, watch)


def _marked(step: Step, watch: Watch) -> str:
    """Write the answer and its verdict. A stored answer that cannot be read counts as none."""
    if step.answer is not None:
        with suppress(SvmguiError):
            question = question_of(step)
            verdict = question.judge(step.answer, watch)
            return f"{question.answer_text(step.answer)}\n{verdict.headed}"
    return tr("Not answered.")
