"""The lesson on margins, on ten points whose numbers can be checked by hand."""

import math

from svmgui.document.lesson import Step
from svmgui.document.look import Look, OwnLine, Panels, Screen
from svmgui.features.lessons.course.parts import BARE, NO_PANEL, points, sample, topic
from svmgui.runtime.language import later

_A: list[tuple[float, float]] = [(1, 3), (3, 1), (0, 2), (1, 1), (2, 0)]
_B: list[tuple[float, float]] = [(4, 4), (6, 3), (4, 6), (6, 5), (7, 6)]
_STRAY = (4, 3)
_BOX = (3.5, 3.0, 8.6, 8.0)  # the same throughout, so that the points keep still between steps


def steps() -> list[Step]:
    """Build the steps, which go from the hard margin to the soft margin and the solver."""
    return [*_hard_margin(), *_soft_margin()]


def _hard_margin() -> list[Step]:
    apart = points(_A, _B, kernel="linear", C=math.inf)
    return [
        Step(
            later("Which line is best?"),
            later(
                "Many lines part class A from class B. This one leaves an empty street 1.58 wide. "
                "Drag it by its rings to make the street as wide as you can, then reveal the best."
            ),
            Screen(apart, Look(line=OwnLine((0.5, 4), (6.5, 2))), _BOX, panels=topic("your-line")),
        ),
        Step(
            later("Distance is confidence"),
            later(
                "A line is where f(x) = w·x + b is 0, for some weights w and offset b. The sign of "
                "f names the class. At the probe, the large +, f is only 0.25: a close call. Drag "
                "the probe away from the line, and f grows."
            ),
            Screen(apart, BARE, _BOX, probe=(2.5, 4)),
        ),
        Step(
            later("Functional and geometric margin"),
            later(
                "Let y be −1 for A and +1 for B. The point at the probe has y·f = 2.5, its "
                "functional margin. Divide by ‖w‖, the length of w, for its distance 3.54, the "
                "geometric margin. Scale w and b with the slider: only y·f changes."
            ),
            Screen(apart, Look(line=OwnLine((1, 5), (5, 1))), _BOX, (6, 5), topic("your-line")),
        ),
        Step(
            later("The widest street"),
            later(
                "Wrap each class in a rubber band, its convex hull. The widest street spans the "
                "shortest gap between the hulls, here 2.83. Drag the nearest B towards A, and both "
                "shrink together."
            ),
            Screen(apart, Look(hulls=True, support=False), _BOX, panels=NO_PANEL),
        ),
        Step(
            later("Only the support vectors matter"),
            later(
                "The street rests on the 3 ringed points, the support vectors. Drag any other "
                "point about: nothing changes until it enters the street. Then drag a ringed one."
            ),
            Screen(apart, box=_BOX, panels=NO_PANEL),
        ),
        Step(
            later("The dual: points that push"),
            later(
                "Each point pushes on the street with a force α, and w = Σ α·y·x. The forces "
                "balance: B's 1/4 meets 1/8 from each ringed A. Drag the ringed B closer to A, and "
                "they all push harder."
            ),
            Screen(apart, Look(numbers=True), _BOX, panels=Panels("points")),
        ),
    ]


def _soft_margin() -> list[Step]:
    strayed = points([*_A, _STRAY], _B, kernel="linear", C=0.25)
    return [
        Step(
            later("An outlier, and slack"),
            later(
                "One stray A would squeeze the street to 0.89. So let points in, and charge C for "
                "each unit of slack ξ by which y·f falls short of 1. The stray has ξ = 1.2. Slide "
                "C to ∞ to forbid slack again."
            ),
            Screen(strayed, Look(numbers=True), _BOX, panels=NO_PANEL),
            controls=("C",),
        ),
        Step(
            later("C, from small to infinite"),
            later(
                "A small C buys a wide street, here with 6 points inside. Raise C: the street "
                "narrows, and they leave it. From C = 2.5 on it is empty, and nothing changes."
            ),
            Screen(strayed.with_settings(C=0.03), box=_BOX, panels=topic("path")),
            controls=("C",),
        ),
        Step(
            later("Outside, on the edge, or inside"),
            later(
                "The KKT conditions allow three cases. Outside the street α = 0. On its edge α ≤ C "
                "(thin rings). Inside, α = C = 0.25 (thick rings). Drag an unringed B into the "
                "street."
            ),
            Screen(strayed, Look(numbers=True), _BOX, panels=Panels("points")),
            controls=("C",),
        ),
        Step(
            later("SMO closes the gap"),
            later(
                "The solver, SMO, improves two α's at a time. The primal is what its line costs; "
                "the dual is a floor under the cost of every line. Press Play: when they meet, no "
                "line can be better."
            ),
            Screen(sample("outlier", C=1), panels=topic("smo")._replace(frame=1)),
        ),
    ]
