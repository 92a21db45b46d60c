"""The lesson on five ways to get one answer from machines that each know only two sides."""

from svmgui.document.lesson import Step
from svmgui.document.look import Look, Screen
from svmgui.features.lessons.course.parts import BARE, NO_PANEL, sample
from svmgui.runtime.language import later

_WITH_LINES = BARE._replace(machine_lines=True)


def steps() -> list[Step]:
    """Build the steps: four classes show the machines, three a tie, and ten a real table."""
    return [*_four_classes(), *_a_tie(), _digits()]


def _four_classes() -> list[Step]:
    against_rest = sample("four-classes", kernel="linear", strategy="ovr")
    return [
        Step(
            later("One against the rest"),
            later(
                "A classifier knows only two sides. So for 4 classes train 4 classifiers, each "
                "with one class against all the rest. This one claims for A every place where "
                "its output f is positive. Pick the other classifiers in turn."
            ),
            Screen(against_rest, BARE._replace(machine=0), panels=NO_PANEL),
            controls=("machine",),
        ),
        Step(
            later("No claim, or several"),
            later(
                "The classifiers' lines do not fit together. In the dotted middle, where the "
                "cross is, no classifier claims the place. Drag the cross into a hatched "
                "wedge: there two do."
            ),
            Screen(against_rest, _WITH_LINES, probe=(-0.3, 0.1)),
        ),
        Step(
            later("The largest response wins"),
            later(
                "So let the largest f win, even a negative one, like D's at the cross. The "
                "classifiers were trained apart, so nothing makes their f's agree in scale. "
                "Drag the cross towards A, and watch its f overtake."
            ),
            Screen(against_rest, BARE._replace(ambiguity=False), probe=(-0.3, 0.1)),
        ),
        Step(
            later("Duels, and a vote"),
            later(
                "Or train one against one: 4 classes make 6 pairs, or duels, and each casts a "
                "vote. At the cross, B wins all 3 of its own. In the hatched sliver the votes tie, "
                "as the next step shows. Drag the cross over a boundary."
            ),
            Screen(
                against_rest.with_settings(strategy="vote"),
                BARE,
                probe=(1.2, 2.4),
            ),
            controls=("machine",),
        ),
    ]


def _in_the_triangle(strategy: str, look: Look = _WITH_LINES) -> Screen:
    return Screen(sample("voting-tie", strategy=strategy), look, probe=(-0.15, -0.4))


def _a_tie() -> list[Step]:
    compared = _in_the_triangle("vote", BARE._replace(view="compare"))._replace(
        panels=NO_PANEL._replace(compared="strategy")
    )
    return [
        Step(
            later("A tie"),
            later(
                "In the hatched triangle the duels go round in a circle, and each class gets 1 "
                "vote. A wins only because it is listed first. Drag the cross out of the triangle, "
                "and some class gets 2."
            ),
            _in_the_triangle("vote"),
        ),
        Step(
            later("Elimination, widest margin first"),
            later(
                "Trust the widest margin first, and put each loser out. In the list of margins, A "
                "against B is the widest, and puts B out at the cross. Then C beats A. Switch to "
                "voting and back, and watch the triangle change hands."
            ),
            _in_the_triangle("eliminate"),
            controls=("strategy",),
        ),
        Step(
            later("The DAG: first against last"),
            later(
                "DAGSVM also puts losers out, but in the order of the list: first against last. At "
                "the cross C puts A out, then B beats C. Drag the cross among the A's to take the "
                "other branch of the graph."
            ),
            _in_the_triangle("dag"),
            controls=("strategy",),
        ),
        Step(
            later("Weston–Watkins: all at once"),
            later(
                "Train a score for every class in a single problem, and let the highest win. "
                "Scores cannot go round in a circle, so the boundaries meet in a point. Drag the "
                "cross there, and all 3 scores are level."
            ),
            _in_the_triangle("weston-watkins", BARE),
            controls=("strategy",),
        ),
        Step(
            later("Where they disagree"),
            later(
                "All 5 strategies get every one of these points right. They differ only in empty "
                "places, where the data has nothing to say. Drag the cross from the middle into a "
                "class, and their answers agree."
            ),
            compared,
        ),
    ]


def _digits() -> Step:
    return Step(
        later("Real data: handwritten digits"),
        later(
            "Each digit is a tiny picture, in which 61 pixels vary. One plane cannot keep "
            "10 classes apart, so each of the 45 duels learns a plane of its own. The "
            "hardest duel is drawn large. Click any duel to open it."
        ),
        Screen(sample("digits"), BARE, panels=NO_PANEL),
    )
