"""Which screens can carry a question, and what the student is told of one."""

from typing import NamedTuple

import numpy as np

from svmgui.analysis.explanation import signed as signed_value
from svmgui.analysis.figures import number, signed
from svmgui.analysis.kkt import place
from svmgui.core.machines import machine_sides
from svmgui.core.scaling import Scaling
from svmgui.core.settings import SETTINGS, Settings
from svmgui.core.strategies import TIE_BREAKS
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.layers import MOST_NUMBERED, shows_one_machine
from svmgui.document.lessons.lesson import QUESTIONS
from svmgui.document.screen import Screen
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import tr, tr_in

_MOST_CLICKED = 300  # points among which support vectors are looked for
_MOST_CLASSES = 6  # whose duels can be listed
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
WEIGHTS = ("w₁", "w₂", "b")


class GivenTable(NamedTuple):
    """What a question gives to work from. It may have no rows."""

    titles: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()


def obstacle(question: str, screen: Screen) -> str | None:
    """Why this screen cannot carry this one of QUESTIONS, if it cannot. It fits nothing."""
    document = screen.document
    if question not in QUESTIONS:
        return tr("There is no such question.")
    if document.training is None:
        return tr("A question needs points of two classes.")
    if screen.look.view == "compare":
        return tr("A question needs one plot, so leave the Compare view.")
    if question != "class":
        return _obstacle_to_one_machine(question, screen)
    if screen.probe is None:
        return tr("Pin the probe at the place to ask about.")
    if len(document.training.classes) > _MOST_CLASSES:
        return tr(
            "This question can list the duels of {count} classes at most.", count=_MOST_CLASSES
        )
    return None


def _obstacle_to_one_machine(question: str, screen: Screen) -> str | None:
    document = screen.document
    assert document.training is not None
    settings = document.training.settings
    is_machine = (screen.look.machine or 0) < len(_all_sides(document))
    if not (shows_one_machine(document, screen.look) and is_machine):
        return tr("This question needs two classes, or one machine picked.")
    if not settings.loss_info.has_support_vectors:
        return tr("This question needs the hinge loss.")
    if settings.min_recall:
        return tr("This question is about the optimum, so put the threshold back.")
    if question in ("line", "weights") and not settings.kernel_info.is_linear:
        return tr("This question needs the linear kernel.")
    if not settings.build_kernel().definite:
        return tr("This question needs the linear or Gaussian kernel, or a polynomial with r ≥ 0.")
    count = len(rows_in_play(screen))
    if question == "support" and count > _MOST_CLICKED:
        return tr("This question takes {count} points at most.", count=_MOST_CLICKED)
    if question in ("weights", "alphas"):
        if count > MOST_NUMBERED:
            return tr(
                "To be worked by hand, this question takes {count} points at most.",
                count=MOST_NUMBERED,
            )
        if document.scaling != Scaling() or document.plane:
            return tr(
                "To be worked by hand, this question needs plain axes that are not standardised."
            )
        if settings.nu is not None:
            return tr("To be worked by hand, this question needs C in place of ν.")
    return None


def _all_sides(document: Document) -> Ints:
    assert document.training is not None
    count = len(document.training.classes)
    return machine_sides(count, document.settings.strategy_for(count).is_pairwise)


def _sides(screen: Screen) -> Ints:
    return _all_sides(screen.document)[screen.look.machine or 0]


def rows_in_play(screen: Screen) -> Ints:
    """The document's rows that the shown machine learns from."""
    training = screen.document.training
    assert training is not None
    return training.rows[training.data.members(_sides(screen))]


def point_names(screen: Screen) -> list[str]:
    """Of `rows_in_play`: their numbers, or where the plot has too many to number, their places."""
    rows = rows_in_play(screen)
    if len(rows) <= MOST_NUMBERED:
        return [str(row + 1) for row in rows]
    return [place(point, 3) for point in screen.document.coordinates[rows]]


def alpha_names(screen: Screen) -> list[str]:
    """α₁, α₂ and so on, by the points' numbers."""
    return ["α" + name.translate(_SUBSCRIPTS) for name in point_names(screen)]


def class_names(screen: Screen) -> list[str]:
    """In the model's order."""
    document = screen.document
    assert document.training is not None
    return [document.classes[k].name for k in document.training.classes]


def is_about_duels(question: str, screen: Screen) -> bool:
    """Whether it is worked from the machines' values at the probe, and not from the points."""
    return question == "class" and len(class_names(screen)) > 2


def kernel_text(settings: Settings) -> str:
    """Such as "K = (γ x·z + r)ᵈ, γ = 1, d = 2, r = 1"."""
    equation = settings.kernel_info.equation
    parts = [equation.format(sigma=(2 * settings.gamma) ** -0.5, formula=settings.formula)]
    for name, value in settings.kernel_parameters.items():
        if slider := SETTINGS[name].slider:
            parts.append(f"{slider.symbol}\xa0=\xa0{number(value)}")
    return ", ".join(parts)


def cost_text(settings: Settings) -> str:
    """C, or ν, or that the margin is hard."""
    if settings.nu is not None:
        return f"ν\xa0=\xa0{settings.nu:g}"
    return tr("Hard margin") if settings.is_hard else f"C\xa0=\xa0{number(settings.C)}"


def facts(question: str, screen: Screen) -> list[str]:
    """The settings that the answer depends on."""
    training = screen.document.training
    assert training is not None
    settings = training.settings
    names = class_names(screen)
    if is_about_duels(question, screen):
        strategy = settings.strategy_for(len(names))
        found = [tr(strategy.note, classes=len(names), pairs=len(_all_sides(screen.document)))]
        if strategy.is_pairwise:
            found.append(tr("f > 0 favours the first of a pair."))
        if strategy.can_tie:
            found.append(tr("Tie rule: {rule}.", rule=tr(TIE_BREAKS[settings.tie_break])))
        return found
    positive, _ = _sides(_whole(question, screen))
    found = [tr("y\xa0=\xa0+1 is class {name}.", name=names[positive])]
    found += [
        tr("{statement}.", statement=text) for text in (kernel_text(settings), cost_text(settings))
    ]
    if settings.class_weight and not settings.is_hard:
        costs = dict(zip(training.data.labels, training.data.costs(settings), strict=True))
        found += [
            tr("Class {name} has C = {cost}.", name=names[k], cost=number(cost))
            for k, cost in sorted(costs.items())
        ]
    if question == "class" and screen.probe:
        found.append(tr("The probe is at {place}.", place=place(np.array(screen.probe), 4)))
    return found


def _whole(question: str, screen: Screen) -> Screen:
    """The class at the probe is the whole model's, whichever machine is picked."""
    if question != "class":
        return screen
    return screen._replace(look=screen.look._replace(machine=None))


def points_table(question: str, screen: Screen) -> GivenTable:
    """A row for each of `rows_in_play`, unless there are too many to work by hand."""
    screen = _whole(question, screen)
    document = screen.document
    assert document.training is not None
    rows = rows_in_play(screen)
    if len(rows) > MOST_NUMBERED:
        return GivenTable()
    positive, _ = _sides(screen)
    is_positive = document.labels[rows] == document.training.classes[positive]
    cells = tuple(
        (str(row + 1), place(document.coordinates[row]), signed(1 if is_up else -1))
        for row, is_up in zip(rows, is_positive, strict=True)
    )
    return GivenTable((tr_in("numbered", "Point"), "x", "y"), cells)


def duels_table(fit: Fit, probe: tuple[float, float]) -> GivenTable:
    """Each machine's f at the probe, in the order in which they duel, and no winner."""
    model = fit.model
    values = model.values(np.array([probe]))[:, 0]
    names = fit.machine_names()
    widths = model.machines.margins()
    rows = [(names[m], signed_value(values[m]), f"{widths[m]:.3g}") for m in model.rule.order]
    if model.settings.strategy == "eliminate":
        return GivenTable((tr("Machine"), "f", tr("Margin width")), tuple(rows))
    return GivenTable((tr("Machine"), "f"), tuple((name, value) for name, value, _ in rows))
