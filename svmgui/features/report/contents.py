"""What a report says: the settings, the figures, the answers and the notes."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from svmgui.analysis.formula import formula
from svmgui.core.plane import AXES
from svmgui.core.scaling import Scaling
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.lesson import Lesson
from svmgui.document.look import MOST_NUMBERED, Look, is_solution_hidden
from svmgui.document.project import Project
from svmgui.document.review import (
    Figures,
    class_table,
    data_facts,
    figures_on,
    fold_figures,
    give_away_note,
    recall_note,
    shift_note,
)
from svmgui.document.shown_settings import settings_that_apply
from svmgui.evaluation.validation import Validation, cross_validate, verdict_on
from svmgui.exports.latex import Block, Heading, LatexTable, Prose
from svmgui.features.lessons.marking import Marker, total_text
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr, tr_in
from svmgui.runtime.watch import Watch

_LONGEST_FORMULA = 90
_MOST_LISTED = 64  # columns, or classes
_BLANK = "_" * 48  # to write a name on

_Fact = tuple[str, str]  # a label, and the text beside it


def reported_look(project: Project) -> Look:
    """Return the screen's look, so that a report hides whatever the window hides."""
    return project.look or Look()


def is_homework(project: Project) -> bool:
    """Whether the report is on the answers, so that the step that is open does not matter."""
    is_asking = project.place is not None and project.lesson.steps[project.place].question
    return bool(is_asking) or (project.is_handout and project.lesson.has_questions)


def title_of(project: Project, name: str) -> list[Block]:
    """Return what stands above the picture: the name, the step, and a line for a name and date."""
    title: list[Block] = [Heading(name)]
    if project.place is not None and not is_homework(project):
        step = project.lesson.steps[project.place]
        words = tr("Step {number}: {title}", number=project.place + 1, title=step.shown_title)
        title += map(Prose, filter(None, (words, step.shown_text)))
    day = date.today()
    today = tr("Date: {year}-{month:02}-{day:02}", year=day.year, month=day.month, day=day.day)
    return [
        *title,
        "\n"
        + tr("Name: {blank}", blank=project.lesson.student.strip() or _BLANK)
        + " " * 8
        + today,
    ]


def validation_of(project: Project, fit: Fit, watch: Watch) -> Validation | str:
    """Cross-validate, or say why that fails. Where folds would mean nothing, the text is empty."""
    is_hidden = is_solution_hidden(fit.document, reported_look(project))
    if fit.data is None or is_hidden or len(fit.data.X) <= MOST_NUMBERED:
        return ""
    try:
        return cross_validate(fit.data, fit.model.settings, watch)
    except SvmguiError as error:
        return str(error)


def sections_of(
    project: Project, fit: Fit, validation: Validation | str, watch: Watch
) -> list[Block]:
    """Return the sections that have anything to say. This is slow, so use a worker."""
    document = fit.document
    figures = _listed([[tr("The solution is hidden.")]])
    if not is_solution_hidden(document, reported_look(project)):
        figures = _listed(_figures(fit))
        figures += _held_out(fit, validation, watch)
    sections = {
        tr("Columns and rows"): _listed(_data(document)),
        tr("Settings"): _listed(_settings(document)),
        tr_in("report", "Figures"): figures,
    }
    return _headed(sections) + answers_and_notes(project.lesson, watch)


def answers_and_notes(lesson: Lesson, watch: Watch) -> list[Block]:
    """Return the last two sections, which are all that a report on homework has."""
    notes = lesson.notes.strip()
    sections = {
        tr_in("report", "Answers"): _listed(_answers(lesson, watch)),
        tr("Notes"): _listed([[Prose(notes)]] if notes else []),
    }
    return _headed(sections)


def _headed(sections: dict[str, list[Block]]) -> list[Block]:
    return [block for title, own in sections.items() if own for block in (Heading(title), *own)]


def _listed(facts: Iterable[Sequence[str]]) -> list[Block]:
    rows = list(facts)
    return [LatexTable([""] * len(rows[0]), rows)] if rows else []


def _data(document: Document) -> Iterator[_Fact]:
    if document.lines is not None:  # the points are a table's
        yield from data_facts(document, _MOST_LISTED)
    if warning := give_away_note(document):
        yield tr("Note"), warning


def _settings(document: Document) -> Iterator[_Fact]:
    counted = zip(document.classes, document.counts, strict=True)
    counts = {k: f"{info.name}: {n:,}" for k, (info, n) in enumerate(counted) if n}
    for k, sign in document.signs.items():
        if k in counts:
            counts[k] += " (y = +1)" if sign > 0 else " (y = −1)"
    if document.lines is None and counts:  # an opened model of duels has no points in common
        title = tr("Support vectors") if document.model else tr("Training points")
        yield title, ",  ".join(counts.values())
    elif document.signs:
        _, positive = document.signs
        yield "y = +1", document.classes[positive].name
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


def _figures(fit: Fit) -> Iterator[_Fact]:
    model = fit.model
    if len(model.classes) == 2 and (f := formula(model, 0)) and len(f) <= _LONGEST_FORMULA:
        yield tr("Classifier"), f"f = {f}"
    if shift := shift_note(model):
        yield tr("Threshold"), shift
    if model.has_support_vectors:
        yield tr("Support vectors"), f"{len(model.support):,}"
    if not model.converged:
        yield tr("Solver"), tr("It did not converge.")
    if fit.data is None:
        return
    text = str(fit.score)
    if fit.data.has_chosen_axes:
        text = tr("{score}, which is no result: the axes were chosen from these points", score=text)
    yield tr("Training accuracy"), text


def _held_out(fit: Fit, validation: Validation | str, watch: Watch) -> Iterator[Block]:
    """Give the figures of the folds, and then those of the test set."""
    title = tr("Cross-validated accuracy")
    if isinstance(validation, Validation):
        yield from _measured(fit, title, fold_figures(fit.document, validation))
    elif validation:
        yield from _listed([(title, validation)])
    if fit.document.test.any():
        yield from _measured(fit, tr("Test accuracy"), figures_on(fit, watch, test=True))


def _measured(fit: Fit, title: str, figures: Figures) -> list[Block]:
    facts = [(title, f"{verdict_on(figures.score, fit.model.settings)}\n{figures.origin}".strip())]
    if recall := recall_note(fit.document, figures):
        facts.append((tr("At the threshold"), recall))
    return [*_listed(facts), class_table(figures)]


def _answers(lesson: Lesson, watch: Watch) -> Iterator[_Fact]:
    """Give the total, and then each question with its answer and verdict."""
    marks = {
        number: Marker(step).mark(step, watch)
        for number, step in enumerate(lesson.steps, 1)
        if step.question
    }
    if marks:
        yield tr("Total"), total_text(list(marks.values()))
    for number, mark in marks.items():
        step = lesson.steps[number - 1]
        lines = (step.shown_text, mark.answer and f"→ {mark.answer}", mark.comment)
        yield Prose(f"{number}. {step.shown_title}"), Prose("\n".join(filter(None, lines)))
