"""Marking: students' answers, judged against the lecturer's own lesson, as one CSV table.

A student's file gives only the name, the answers and the counts. Its points are never used.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svmgui.document.lesson import KEYED_QUESTIONS, Lesson, Step
from svmgui.document.project import parse_project
from svmgui.exports.rows import csv_text
from svmgui.features.lessons.questions import Answer, Question, question_of
from svmgui.features.lessons.verdicts import Verdict
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import is_same_file, read_bytes
from svmgui.runtime.language import joined, later, plural, refused, tr
from svmgui.runtime.watch import Watch

# What can become of a question. Only RIGHT earns a point.
RIGHT = later("right")
WRONG = later("wrong")
BLANK = later("blank")
SHOWN = later("solution shown")
UNREADABLE = later("unreadable")
MISSING = later("missing")  # from the student's file
UNMARKED = later("not marked")  # since there is no key


class Mark(NamedTuple):
    """What became of one student's question, with the answer and a comment on it in words."""

    result: str
    answer: str = ""
    comment: str = ""


class Marker:
    """Marks answers to the question of one step. Equal answers are judged only once."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self._verdicts: dict[Answer, Verdict] = {}

    def mark(self, answered: Step, watch: Watch) -> Mark:
        """Mark the latest answer in a student's step that can be read, checked or not."""
        answers = [answer for answer in (answered.unchecked, answered.answer) if answer]
        mark = Mark(BLANK, comment=tr("Not answered."))
        if answers:
            mark = Mark(UNREADABLE, "; ".join(answers[0]), tr("This answer cannot be read."))
        for answer in reversed(answers):
            with suppress(SvmguiError):
                mark = self._judged(answer, watch)
        if answered.was_shown:
            return Mark(SHOWN, mark.answer, tr("The solution was shown, so this earns no point."))
        return mark

    @cached_property
    def _question(self) -> Question:
        return question_of(self.step)

    def _judged(self, answer: Answer, watch: Watch) -> Mark:
        if answer not in self._verdicts:
            self._verdicts[answer] = self._question.judge(answer, watch)
        verdict = self._verdicts[answer]
        result = {True: RIGHT, False: WRONG, None: UNMARKED}[verdict.is_right]
        return Mark(result, self._question.answer_text(answer), verdict.headed)


def total_text(marks: list[Mark]) -> str:
    """Say how many of the answers are right, and how many have yet to be marked."""
    results = [mark.result for mark in marks]
    total = tr("{right} of {count} right.", right=results.count(RIGHT), count=len(results))
    if left := results.count(UNMARKED):
        return joined(total, tr("Answers that the lecturer has yet to mark: {count}.", count=left))
    return total


class MarkSheet(NamedTuple):
    """The marks of a class, and a sentence or two for the lecturer."""

    csv: str
    summary: str


def files_in(paths: Iterable[Path], skipped: Iterable[Path | str | None]) -> list[Path]:
    """List these files, and those anywhere in these folders that are not hidden or `skipped`."""
    own = list(filter(None, skipped))
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        for file in sorted(path.rglob("*")):
            is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.is_file() and not (is_hidden or any(is_same_file(file, one) for one in own)):
                files.append(file)
    if not files:
        raise refused("The folder holds no files to mark.")
    return files


def mark_sheet(lesson: Lesson, files: list[Path], watch: Watch) -> MarkSheet:
    """Mark each file. One that is damaged or unrelated gets a row that says so."""
    markers = dict(_markers(lesson, watch))
    header = [tr("file"), tr("name"), tr("total of {count}", count=len(markers))]
    for number, marker in markers.items():
        header.append(f"{number}. {marker.step.shown_title}")
        header += [tr("{number}. checks", number=number), tr("{number}. answer", number=number)]
    header.append(tr("note"))
    rows: list[list[object]] = []
    unmarked = 0
    watch.begin(later("Marking"))
    folder = os.path.commonpath([path.absolute().parent for path in files])
    for path in files:
        name = path.absolute().relative_to(folder).as_posix()
        watch.fraction = len(rows) / len(files)
        watch.check()
        try:
            rows.append([name, *_cells_for(path, list(markers.values()), watch)])
        except SvmguiError as error:
            rows.append([name, *[None] * (len(header) - 2), str(error)])
            unmarked += 1
    summary = plural("Marked {count:,} file.", "Marked {count:,} files.", len(rows) - unmarked)
    if unmarked:
        rest = tr("{count:,} more could not be marked: see the last column.", count=unmarked)
        summary = joined(summary, rest)
    return MarkSheet(csv_text(header, list(zip(*rows, strict=True))), summary)


def _markers(lesson: Lesson, watch: Watch) -> Iterator[tuple[int, Marker]]:
    """Yield a marker for each question, by its step's number. Each must have a solution."""
    if not lesson.has_questions:
        raise refused("This lesson has no questions, so there is nothing to mark.")
    for number, step in enumerate(lesson.steps, 1):
        if step.question in KEYED_QUESTIONS and not step.key:
            raise refused(
                "Step {number} has no answer key. Mark against your own project, and not against "
                "the handout.",
                number=number,
            )
        if step.question:
            try:
                question_of(step).solution(watch)
            except SvmguiError as error:
                raise refused("Step {number}: {fault}", number=number, fault=error) from None
            yield number, Marker(step)


def _cells_for(path: Path, markers: list[Marker], watch: Watch) -> list[object]:
    """Return a student's name, total, three cells for each question, and any note."""
    project = parse_project(read_bytes(path))
    pairs = _counterparts([marker.step for marker in markers], project.lesson)
    if not any(pairs):
        raise refused("This file holds none of the lesson's questions.")
    cells: list[object] = []
    notes = (
        []
        if project.is_handout
        else [tr("This file is not a handout, so checks and solutions may not have been counted.")]
    )
    total = 0
    for marker, step in zip(markers, pairs, strict=True):
        mark = marker.mark(step, watch) if step else Mark(MISSING)
        total += mark.result == RIGHT
        cells += [tr(mark.result), step and step.checks, mark.answer.replace("\xa0", " ")]
        if step and not _is_same_problem(step, marker.step):
            text = later("Its points or settings for “{title}” differ from the lesson's.")
            notes.append(tr(text, title=marker.step.shown_title))
    return [project.lesson.student.strip(), total, *cells, joined(*notes)]


def _counterparts(questions: list[Step], answered: Lesson) -> list[Step | None]:
    """Find the student's step for each question, even if steps were moved or a text was mended.

    It asks the same kind of question, and has at least two of the title, the text and the points.
    """
    likeness = {
        (place, other): (step.title == own.title)
        + (step.text == own.text)
        + _is_same_problem(step, own)
        for place, own in enumerate(questions)
        for other, step in enumerate(answered.steps)
        if step.question == own.question
    }
    found: dict[int, int] = {}
    for place, other in sorted(likeness, key=lambda pair: -likeness[pair]):
        if likeness[place, other] >= 2 and place not in found and other not in found.values():
            found[place] = other
    return [answered.steps[found[k]] if k in found else None for k in range(len(questions))]


def _is_same_problem(one: Step, other: Step) -> bool:
    first, second = one.screen.document, other.screen.document
    is_unmoved = np.array_equal(first.X, second.X, equal_nan=True)
    is_labelled_alike = np.array_equal(first.labels, second.labels)
    return is_unmoved and is_labelled_alike and first.settings == second.settings
