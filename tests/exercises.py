"""Six exercises from textbooks, with the books' answers. All have a hard margin and no scaling."""

from typing import NamedTuple

LINEAR = {"kernel": "linear"}
QUADRATIC = {"kernel": "poly", "gamma": 1, "coef0": 1, "degree": 2}


class Exercise(NamedTuple):
    positive: list
    negative: list
    kernel: dict
    f: str
    said: str  # among the figures
    alphas: list | None = None  # if they are unique


EXERCISES = [
    Exercise(
        [(3, 3), (4, 3)],
        [(1, 1)],
        LINEAR,
        "(x₁ + x₂ − 4)/2",
        "w = (1/2, 1/2),  b = −2",
        ["1/4", "0", "1/4"],
    ),
    Exercise(
        [(1, 2), (2, 3), (3, 3)],
        [(2, 1), (3, 2)],
        LINEAR,
        "−x₁ + 2x₂ − 2",
        "w = (−1, 2),  b = −2",
        ["1/2", "0", "2", "0", "5/2"],
    ),
    Exercise(
        [(3, 4), (2, 2), (4, 4), (1, 4)],
        [(2, 1), (4, 3), (4, 1)],
        LINEAR,
        "−2x₁ + 2x₂ + 1",
        "w = (−2, 2),  b = 1",
    ),
    Exercise(
        [(1, 1), (2, 2), (2, 0)],
        [(0, 0), (1, 0), (0, 1)],
        LINEAR,
        "2x₁ + 2x₂ − 3",
        "w = (2, 2),  b = −3",
    ),
    Exercise([(1, -1), (-1, 1)], [(1, 1), (-1, -1)], QUADRATIC, "−x₁x₂", "b = 0", ["1/8"] * 4),
    Exercise(
        [(-1, 0), (0, 2), (0, -2), (-2, 0)],
        [(1, 0), (0, 1), (0, -1)],
        QUADRATIC,
        "(8x₁² + 6x₂² − 16x₁ − 15)/9",
        "b = −5/3",
    ),
]
