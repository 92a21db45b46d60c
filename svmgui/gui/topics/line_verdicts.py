"""What is said of the user's line, and of the best."""

import math

from svmgui.analysis.figures import denoised
from svmgui.analysis.teaching.own_line import Trial
from svmgui.runtime.language import joined, plural, tr

_AS_GOOD = 1.01  # times the best objective


def rounded(number: float) -> str:
    """To about three digits."""
    if math.isinf(number):
        return "∞"
    return f"{number:,.0f}" if 999 < number < 1e7 else f"{number + 0.0:.3g}".replace("-", "−")


def weights_text(trial: Trial, factor: float) -> str:
    """The line's w and b, times the factor."""
    first, second = (rounded(factor * part) for part in trial.w)
    return f"w = ({first}, {second}), b = {rounded(factor * denoised(trial.bias))}"


def errors_text(yours: Trial) -> str:
    """How many points the user's line gets wrong."""
    if count := int(yours.wrong.sum()):
        return plural(
            "Your line makes {count:,} error.", "Your line makes {count:,} errors.", count
        )
    return tr("Your line makes no errors.")


def best_line_text(best: Trial) -> str:
    """Its w and b, and how many points it gets wrong."""
    weights = weights_text(best, 1)
    if count := int(best.wrong.sum()):
        return plural(
            "The best has {weights}, and {count:,} error.",
            "The best has {weights}, and {count:,} errors.",
            count,
            weights=weights,
        )
    return tr("The best has {weights}, and no errors.", weights=weights)


def street_verdict(yours: Trial, best: Trial, *, revealed: bool) -> str:
    """For a hard margin, where the width says it all."""
    if math.isinf(yours.objective):
        return tr("Your line does not part the classes, so it has no street.")
    if yours.objective <= _AS_GOOD * best.objective:
        return tr("Your line parts the classes, and its street is within 1% of the widest.")
    if not revealed:
        return tr("Your line parts the classes. Can you make its street wider?")
    return tr("Your line parts the classes, but the best line has a wider street.")


def objective_verdict(yours: Trial, best: Trial, *, revealed: bool) -> str:
    """The errors, and how the objective compares with the best."""
    if math.isinf(yours.objective):
        verdict = tr("A hard margin allows none, so it has no street.")
    elif yours.objective <= _AS_GOOD * best.objective:
        verdict = tr("Its objective is within 1% of the best.")
    elif revealed and yours.width > best.width:
        verdict = tr("Its street is wider, but the points inside it cost more than that saves.")
    else:
        verdict = tr("Can you lower its objective?")
    return joined(errors_text(yours), verdict)
