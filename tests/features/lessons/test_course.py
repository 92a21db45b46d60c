"""The bundled lessons say only what is so.

Each step has a claim, at the same place in its lesson's CLAIMS. A claim checks the picture, does
what the text asks for, checks the outcome, and yields each of the text's numbers as it measures it.
"""

import html
import re
from fractions import Fraction

import pytest

from svmgui.document.lesson import CONTROLS
from svmgui.features.lessons.course import COURSE
from svmgui.plot.formulas import rich_text
from tests.features.lessons.claims import kernels, many_classes, margins, probabilities
from tests.features.lessons.claims.student import Student
from tests.features.presenting.fitting import faults, present, settle

CLAIMS = {
    "margins": margins.CLAIMS,
    "kernels": kernels.CLAIMS,
    "probabilities": probabilities.CLAIMS,
    "many-classes": many_classes.CLAIMS,
}
WORDS = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
NUMBER = re.compile(rf"−?[0-9]+(?:[./][0-9]+)?|\b(?:{'|'.join(WORDS)})\b")


def as_shown(text):
    """The words of a step as they are read, with powers and indices in small characters."""
    rich = re.sub("²", "²", rich_text(text))
    return html.unescape(re.sub("<.*?>", "", rich))


def next_step(user):
    user.keys("PgDown")


def numbers_in(text):
    """Each stands for all that rounds to it. Whole numbers and fractions are exact."""
    for found in NUMBER.findall(text.lower()):
        written = WORDS.get(found, found).replace("−", "-")
        _, _, decimals = written.partition(".")
        room = 0.5 * 10 ** -len(decimals) if decimals else 0.002
        yield pytest.approx(float(Fraction(written)), abs=room)


@pytest.mark.parametrize("name", CLAIMS)
def test_every_step_shows_what_it_says(user, name):
    user.workspace.open(COURSE[name].project(), name)
    steps = user.workspace.lesson.steps
    for place, (step, claim) in enumerate(zip(steps, CLAIMS[name], strict=True)):
        if place:
            next_step(user)
        user.wait()
        assert user.workspace.place == place
        measured = list(claim(Student(user)) or ())
        assert measured == list(numbers_in(as_shown(f"{step.title} {step.text}"))), claim.__name__


@pytest.mark.parametrize("name", CLAIMS)
def test_every_step_fits_a_slide(name):
    for step in COURSE[name].project().lesson.steps:
        assert len(step.title) < 45
        assert len(as_shown(step.text)) <= 230
        assert len(step.controls) <= 3
        assert set(step.controls) <= set(CONTROLS)


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_is_given_on_a_small_projector_with_page_down_alone(user, name):
    steps = COURSE[name].project().lesson.steps
    present(user, *steps)
    found = {}
    for step in steps:
        assert user.headline.title.text() == step.title
        assert not user.step_heading.isVisible()
        assert not user.welcome.isVisible()
        assert user.question.isVisible() == bool(step.question)
        found[step.title] = list(faults(user, 18))
        next_step(user)
        settle(user)
    assert {title: seen for title, seen in found.items() if seen} == {}
