"""Exercises: problems that can be worked by hand. The first six are the textbooks' own."""

import math
from dataclasses import replace
from typing import Any

from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.lesson import Step
from svmgui.document.look import Look, Panels, Screen
from svmgui.features.lessons.course.parts import points
from svmgui.runtime.language import later

Places = list[tuple[float, float]]
_QUADRATIC = {"kernel": "poly", "gamma": 1, "coef0": 1, "degree": 2}
_THREE_CLASSES: list[Places] = [[(0, 3), (3, 3)], [(7, 2), (7, 0)], [(1, 4), (2, 7)]]


def steps() -> list[Step]:
    """Build the exercises, each of which is a step with a question."""
    return [*_hard_margins(), *_kernels(), *_soft_margins(), *_many_classes()]


def _hard_margins() -> list[Step]:
    return [
        _step(
            later("Three points"),
            later(
                "Many lines part these two classes. Draw the one with the widest street. Start "
                "from the shortest segment between the convex hulls of the classes."
            ),
            "line",
            _two_classes([(3, 3), (4, 3)], [(1, 1)]),
        ),
        _step(
            later("Five points: w and b"),
            later(
                "Find f = w·x + b with the widest street. Guess the three points that touch its "
                "edges, solve y·f = 1 for them, and check that the other two have y·f ≥ 1."
            ),
            "weights",
            _two_classes([(1, 2), (2, 3), (3, 3)], [(2, 1), (3, 2)]),
        ),
        _step(
            later("Who holds the street?"),
            later(
                "Sketch the widest street between these seven points, and click the points that "
                "hold it in place. More than one choice is right: can you manage with three?"
            ),
            "support",
            _two_classes([(3, 4), (2, 2), (4, 4), (1, 4)], [(2, 1), (4, 3), (4, 1)]),
        ),
        _step(
            later("From w to the α's"),
            later(
                "Here w = (2, 2) and b = −3. A point with y·f > 1 has α = 0. Find the others from "
                "w = Σαyx and Σαy = 0. There are many solutions, and any one will do."
            ),
            "alphas",
            _two_classes([(1, 1), (2, 2), (2, 0)], [(0, 0), (1, 0), (0, 1)]),
        ),
    ]


def _kernels() -> list[Step]:
    return [
        _step(
            later("XOR"),
            later(
                "No line will do, so take K = (1 + x·z)². Write out K for every two points. By "
                "symmetry b = 0 and all four α's are equal, so y·f = 1 at one point gives them "
                "all."
            ),
            "alphas",
            _two_classes([(1, -1), (-1, 1)], [(1, 1), (-1, -1)], **_QUADRATIC),
        ),
        _step(
            later("A curved margin"),
            later(
                "With K = (1 + x·z)², the best classifier here is f = (8x₁² + 6x₂² − 16x₁ − "
                "15)/9. Work out y·f at each point, and click the support vectors."
            ),
            "support",
            _two_classes(
                [(-1, 0), (0, 2), (0, -2), (-2, 0)], [(1, 0), (0, 1), (0, -1)], **_QUADRATIC
            ),
        ),
    ]


def _soft_margins() -> list[Step]:
    return [
        _step(
            later("A soft margin"),
            later(
                "With C = 1/2 the best line has w = (1, 0) and b = −1. Work out y·f at each point: "
                "above 1 means α = 0, and below 1 means α = C. Then use w = Σαyx and Σαy = 0."
            ),
            "alphas",
            _two_classes([(1.5, 1), (2, 1), (3, 2)], [(0, 0), (0, 2)], C=1 / 2),
        ),
        _step(
            later("When C is too small"),
            later(
                "A hard margin would give each of these two points α = 1/4, but C = 1/8 caps that. "
                "Find w = Σαyx. Then choose a b that leaves both points with y·f ≤ 1."
            ),
            "weights",
            _two_classes([(2, 2)], [(0, 0)], C=1 / 8),
        ),
    ]


def _many_classes() -> list[Step]:
    return [
        _step(
            later("Count the votes"),
            later(
                "Three classifiers, one for each pair of classes, have given their f at the "
                "cross. Count the votes. If they tie, add up each class's f, counted positive "
                "in its favour."
            ),
            "class",
            _three_classes(strategy="vote", tie_break="score"),
        ),
        _step(
            later("Last class standing"),
            later(
                "The same classifiers and the same cross, but the widest margin duels first "
                "and its loser is out. Skip any duel with a class that is out. Who is left?"
            ),
            "class",
            _three_classes(strategy="eliminate"),
        ),
    ]


def _step(title: str, text: str, question: str, screen: Screen) -> Step:
    return Step(title, text, screen._replace(look=Look(hidden=True)), question=question)


def _document(classes: list[Places], **settings: Any) -> Document:
    return points(*classes, **{"kernel": "linear", "C": math.inf} | settings)


def _two_classes(positive: Places, negative: Places, **settings: Any) -> Screen:
    document = _document([positive, negative], **settings)
    named = document.with_classes([ClassInfo("P", 1), ClassInfo("N", 0)])  # as B and A look
    return Screen(replace(named, positive_style=1), panels=Panels("points"))


def _three_classes(**settings: Any) -> Screen:
    return Screen(_document(_THREE_CLASSES, **settings), probe=(5.0, 4.0))
