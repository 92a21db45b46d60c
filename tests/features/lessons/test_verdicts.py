"""Verdicts, held against scikit-learn's solutions."""

import numpy as np
import pytest
from sklearn.svm import SVC

from svmgui.document.document import lettered_document
from svmgui.document.lesson import KEYED_QUESTIONS, QUESTIONS, Step
from svmgui.document.look import Look, Screen
from svmgui.features.lessons.course import exercises
from svmgui.features.lessons.questions import KINDS, obstacle, question_of
from svmgui.features.lessons.verdicts import read_number
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch
from tests.exercises import EXERCISES


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 0.5) for text in ("1/2", "½", " .5", "0,5", "＋０．５", "5e-1", "1 / 2")],
        *[(text, -2.5) for text in ("−5/2", "-2½", "- 2 1/2", "5/-2", "－５／２")],
        ("0,125", 0.125),
    ],
)
def test_numbers_are_read(text, value):
    assert read_number(text, "b").value == value


@pytest.mark.parametrize(
    "text", ["", "1/0", "1,000", "2²", "1+1", "nan", "inf", "1e999", "1 2", "print(1)", "9" * 400]
)
def test_other_text_is_refused_by_name(text):
    with pytest.raises(SvmguiError, match="w₁"):
        read_number(text, "w₁")


def is_right(question, document, answer):
    step = Step("", "", Screen(document), question=question)
    return question_of(step).judge(tuple(map(str, answer)), Watch()).is_right


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("seed", range(15))
def test_libsvms_solution_is_right_and_one_beside_it_is_not(kernel, seed):
    random = np.random.default_rng(seed)
    labels = np.arange(8) % 2
    X = random.normal(size=(8, 2)).round(1) + labels[:, None]
    settings = {"kernel": kernel, "C": [0.1, 1, 5][seed % 3], "gamma": 0.5, "degree": 2, "coef0": 1}
    document = lettered_document(X, labels).with_settings(**settings)
    other = SVC(**settings, tol=1e-10).fit(X, labels)
    alpha = np.zeros(8)
    alpha[other.support_] = np.abs(other.dual_coef_[0])
    assert is_right("alphas", document, [f"{each:.2e}" for each in alpha])
    assert not is_right("alphas", document, [f"{0.9 * each:.2e}" for each in alpha])
    assert is_right("support", document, other.support_ + 1)
    assert not is_right("support", document, np.delete(other.support_, 0) + 1)
    if kernel == "linear":
        weights = np.append(other.coef_[0], other.intercept_)
        assert is_right("weights", document, [f"{each:.2e}" for each in weights])
        assert not is_right("weights", document, [f"{1.05 * each:.2e}" for each in weights])


def test_a_rounded_decimal_needs_two_digits():
    document = lettered_document(np.array([[0.0, 0], [6, 0]]), np.arange(2))
    document = document.with_settings(kernel="linear", C=np.inf)
    answers = {"0.33": True, "0.3333": True, "0.3": False, "0.34": False}
    assert {w: is_right("weights", document, [w, 0, -1]) for w in answers} == answers


def test_the_course_poses_the_textbooks_problems_briefly():
    steps = exercises.steps()
    assert {step.question for step in steps} == set(QUESTIONS) - set(KEYED_QUESTIONS)
    assert set(QUESTIONS) == set(KINDS)
    for step in steps:
        assert obstacle(step.question, step.screen) is None
        assert len(step.title) < 45
        assert len(step.text) < 230
    for step, exercise in zip(steps, EXERCISES, strict=False):
        document = step.screen.document
        assert np.array_equal(document.X, exercise.positive + exercise.negative)
        assert document.signs[document.labels[0]] == 1


def test_a_screen_that_cannot_carry_a_question_says_why():
    steps = exercises.steps()
    plain, curved, many = (steps[place].screen for place in (1, 4, 8))
    scaled = plain._replace(document=plain.document.with_settings(standardize=True))
    assert "linear kernel" in obstacle("line", curved)
    assert "Pin the cross" in obstacle("class", plain)
    assert "standardised" in obstacle("weights", scaled)
    assert "two classes" in obstacle("alphas", many)
    assert obstacle("alphas", many._replace(look=Look(machine=1))) is None
