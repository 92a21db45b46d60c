"""The lesson on margins, on ten points whose numbers can be checked by hand."""

import math

from svmgui.document.document import Document
from svmgui.document.lesson import Step
from svmgui.document.look import Look, OwnLine, Panels, Screen
from svmgui.features.lessons.course.parts import BARE, NO_PANEL, points, sample, topic
from svmgui.runtime.language import later

_A: list[tuple[float, float]] = [(1, 3), (3, 1), (0, 2), (1, 1), (2, 0)]
_B: list[tuple[float, float]] = [(4, 4), (6, 3), (4, 6), (6, 5), (7, 6)]
_STRAY = (4, 3)
_BOX = (3.5, 3.0, 8.6, 8.0)  # the same throughout, so that the points keep still between steps
_DUAL = topic("problem")._replace(dual=True)


def steps() -> list[Step]:
    """Build the steps, which go from a line to its problem, the soft margin and the solver."""
    apart = points(_A, _B, kernel="linear", C=math.inf)
    strayed = points([*_A, _STRAY], _B, kernel="linear", C=0.25)
    return [*_the_street(apart), *_hard_margin(apart), *_soft_margin(strayed), *_solver(strayed)]


def _the_street(apart: Document) -> list[Step]:
    return [
        Step(
            later("Which line is best?"),
            later(
                "Many lines part class A from class B. This one leaves an empty street, its "
                "margin, 1.58 wide. Drag the line by its rings to make the street as wide as "
                "you can, then reveal the best."
            ),
            Screen(apart, Look(line=OwnLine((0.5, 4), (6.5, 2))), _BOX, panels=topic("your-line")),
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
            later("The separating hyperplane"),
            later(
                "The line is a hyperplane: the places where f(x) = w·x + b is 0. The sign of f "
                "names the class. At the cross, f is only 0.25, a close call. Drag the cross away "
                "from the line, to either side, and |f| grows."
            ),
            Screen(apart, BARE, _BOX, probe=(2.5, 4)),
        ),
        Step(
            later("Functional and geometric margin"),
            later(
                "Let y be −1 for A and +1 for B. The point at the cross has the functional margin "
                "y·f = 2.5. Its distance y·f/‖w‖ = 3.54 is its geometric margin. Scale w and b "
                "with the slider: y·f and ‖w‖ change alike, so the distance stays."
            ),
            Screen(apart, Look(line=OwnLine((1, 5), (5, 1))), _BOX, (6, 5), topic("your-line")),
        ),
    ]


def _hard_margin(apart: Document) -> list[Step]:
    return [
        Step(
            later("Fix the scale"),
            later(
                "Since the scale of w and b is free, fix it so that the nearest points have "
                "y·f = 1, as at the cross. Each of them then lies 1/‖w‖ from the line. The street "
                "spans both sides, so it is 2/‖w‖ = 2.83 wide."
            ),
            Screen(apart, box=_BOX, probe=(4, 4)),
        ),
        Step(
            later("The hard-margin problem"),
            later(
                "The street is widest where ‖w‖ is least. So minimise ½‖w‖², subject to "
                "$y_i(w·x_i + b) ≥ 1$ for every point. This is the primal problem. At its "
                "solution, only the 3 support vectors meet their constraints with equality."
            ),
            Screen(apart, box=_BOX, panels=topic("problem")),
        ),
        Step(
            later("Lagrange multipliers"),
            later(
                "Give each constraint a Lagrange multiplier $α_i ≥ 0$, and form the Lagrangian "
                "$L = ½‖w‖^2 − Σ α_i(y_i f(x_i) − 1)$. Its derivatives in w and b vanish where "
                "$w = Σ α_i y_i x_i$ and $Σ α_i y_i = 0$. Here B's α of 1/4 is the sum of the "
                "A's, at 1/8 each."
            ),
            Screen(apart, Look(numbers=True), _BOX, panels=Panels("points")),
        ),
        Step(
            later("The dual problem"),
            later(
                "Put both equations back into L, and only the α's remain. The dual problem "
                "maximises $Σ α_i − ½ Σ Σ α_i α_j y_i y_j x_i·x_j$, subject to $α_i ≥ 0$ and "
                "$Σ α_i y_i = 0$. Its maximum, 1/4, equals the minimum of the primal."
            ),
            Screen(apart, Look(numbered=True), _BOX, panels=_DUAL),
        ),
    ]


def _soft_margin(strayed: Document) -> list[Step]:
    return [
        Step(
            later("The soft-margin problem"),
            later(
                "One stray A would squeeze a hard margin to 0.89. So let each y·f fall short "
                "of 1 by a slack $ξ_i ≥ 0$, and minimise $½‖w‖^2 + C Σ ξ_i$. This is the soft "
                "margin. The stray has ξ = 1.2. Slide C to ∞ to forbid slack again."
            ),
            Screen(strayed, Look(numbers=True), _BOX, panels=topic("problem")),
            controls=("C",),
        ),
        Step(
            later("The dual of the soft margin"),
            later(
                "Each $ξ_i ≥ 0$ gets a multiplier $μ_i ≥ 0$ too, and the derivative of L in $ξ_i$ "
                "vanishes where $α_i + μ_i = C$. The slacks drop out, so the dual is as before, "
                "except that no α may exceed C. Here 2 of them reach C = 0.25."
            ),
            Screen(strayed, Look(numbered=True), _BOX, panels=_DUAL),
            controls=("C",),
        ),
        Step(
            later("The KKT conditions"),
            later(
                "At the optimum, a multiplier is 0 unless its constraint is an equality. So "
                "outside the street α = 0, and inside it α = C (thick rings). A point with "
                "0 < α < C (thin rings) is on the edge. Drag an unringed B into the street."
            ),
            Screen(strayed, Look(numbers=True), _BOX, panels=Panels("points")),
            controls=("C",),
        ),
        Step(
            later("C, from small to infinite"),
            later(
                "A small C buys a wide street, here with 6 points inside. Raise C: the street "
                "narrows, and they leave it. Once C reaches 2.5 the street is empty, and "
                "nothing changes."
            ),
            Screen(strayed.with_settings(C=0.03), box=_BOX, panels=topic("path")),
            controls=("C",),
        ),
    ]


def _solver(strayed: Document) -> list[Step]:
    return [
        Step(
            later("One step of SMO"),
            later(
                "The solver, SMO, changes two α's at a time. $Σ α_i y_i = 0$ keeps them on a line, "
                "and 0 ≤ α ≤ C keeps them in a box. Along the line the dual is a parabola. Its "
                "peak is outside the box here, so the step is clipped."
            ),
            Screen(
                strayed,
                Look(margins=False, numbered=True),
                _BOX,
                panels=topic("smo")._replace(frame=3, pair=True),
            ),
        ),
        Step(
            later("SMO closes the gap"),
            later(
                "Each step raises the dual, which is a floor under the primal of every line. The "
                "gap between them says how much is left to gain. Press Play: when they meet, no "
                "line can be better."
            ),
            Screen(sample("outlier", C=1), panels=topic("smo")._replace(frame=1)),
        ),
    ]
