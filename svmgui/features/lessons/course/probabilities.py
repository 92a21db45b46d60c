"""The lesson on what a point should cost, and on how f becomes a probability."""

from svmgui.document.lesson import Step
from svmgui.document.look import Look, Panels, Screen
from svmgui.features.lessons.course.parts import BARE, points, sample, topic
from svmgui.runtime.language import later

_SHADED = BARE._replace(view="probability", focus=1, ambiguity=False)  # by the probability of B


def steps() -> list[Step]:
    """Build the steps, which show the losses and then the probabilities."""
    return [*_losses(), *_probabilities()]


def _losses() -> list[Step]:
    apart = sample("separable", C=0.5)
    one_far = points(
        [(1, 1), (1, 3), (1, 5), (2, 0), (2, 3), (2, 6)],
        [(3, 2), (3, 4), (4, 0), (4, 3), (4, 6), (14, 3)],
        kernel="linear",
        loss="squared",
    )
    return [
        Step(
            later("What should a mistake cost?"),
            later(
                "With labels y = −1 or +1, a point is right when z = y·f is positive. Counting "
                "mistakes gives no slope to follow, so a loss stands in: the hinge max(0, 1 − z), "
                "the logistic $\\log(1 + e^{-z})$ or the squared (1 − z)². Try each."
            ),
            Screen(sample("overfitting", kernel="linear", C=1), BARE, panels=topic("losses")),
            controls=("loss",),
        ),
        Step(
            later("Only the hinge is sparse"),
            later(
                "The hinge is flat beyond y·f = 1, so points out there have no say: the 5 ringed "
                "ones fix the line. Choose the logistic loss, which is never quite flat: all 40 "
                "have a say, so none is singled out."
            ),
            Screen(apart, panels=topic("losses")),
            controls=("loss",),
        ),
        Step(
            later("Punished for being too right"),
            later(
                "The squared loss rises again beyond y·f = 1. So the far B, which is plainly "
                "right, pulls the line over 2 of its own class. Drag it back to the others, or "
                "choose the hinge, and the mistakes go."
            ),
            Screen(one_far, BARE, (7.5, 3.0, 15.0, 8.0), panels=topic("losses")),
            controls=("loss",),
        ),
        Step(
            later("C is a penalty in disguise"),
            later(
                "Training minimises the total loss plus λ‖w‖², a penalty on the slope w of f, with "
                "λ = 1/(2C). Here C = 0.5, so λ = 1. Lower C: the penalty grows, f flattens, and "
                "the street widens."
            ),
            Screen(apart, Look(support=False), panels=topic("losses")),
            controls=("C",),
        ),
    ]


def _probabilities() -> list[Step]:
    mixed = sample("overfitting", kernel="linear", C=1)
    return [
        Step(
            later("f is not a probability"),
            later(
                "At the cross, f = 2.3. How sure is that? f has no bounds, and no fixed scale. "
                "Lower C to 0.01: f drops below 1, though the points are the same and the line "
                "hardly moves."
            ),
            Screen(mixed, BARE, probe=(1.5, 1)),
            controls=("C",),
        ),
        Step(
            later("Platt's sigmoid"),
            later(
                "Set out the points by their f, with B at height 1 and A at 0, and fit an S-shaped "
                "curve. It turns f into the probability of B, which shades the plot. Lower C to "
                "0.01: f shrinks, but the shading hardly changes."
            ),
            Screen(mixed, _SHADED, panels=topic("platt")),
            controls=("C",),
        ),
        Step(
            later("Fit it to held-out values"),
            later(
                "This classifier gets all 120 of its points right, which promises too much. "
                "The chart takes each f from a classifier that never saw the point. Lower γ to "
                "0.1: the plot has more errors, but the chart has fewer."
            ),
            Screen(sample("overfitting", gamma=30), BARE, panels=topic("platt")),
            controls=("gamma",),
        ),
        Step(
            later("Can the probabilities be trusted?"),
            later(
                "Group the held-out points by the probability they were given, and see how often "
                "it came true. Honest probabilities follow the diagonal, though small groups stray "
                "by chance. Lower C to 0.01: the big groups stay near it."
            ),
            Screen(mixed, _SHADED, panels=Panels("evaluate", chart="reliability", source="folds")),
            controls=("C",),
        ),
        Step(
            later("A rare class"),
            later(
                "B is rare, so it is seldom the likelier class: only 9 of its 16 points are "
                "caught. Balance the class weights to catch 15, at the price of 23 false alarms. "
                "The Probability view still says that B is rare."
            ),
            Screen(
                sample("imbalance"),
                BARE._replace(focus=1),
                panels=Panels("evaluate", source="training"),
            ),
            controls=("weights", "view"),
        ),
    ]
