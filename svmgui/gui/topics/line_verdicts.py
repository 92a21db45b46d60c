"""What is said of the user's line, and of the best."""

import math

from svmgui.analysis.figures import denoised
from svmgui.analysis.teaching.own_line import Trial

_AS_GOOD = 1.01  # times the best objective


def rounded(number: float) -> str:
    if math.isinf(number):
        return "∞"
    return f"{number:,.0f}" if 999 < number < 1e7 else f"{number + 0.0:.3g}".replace("-", "−")


def weights_text(trial: Trial, factor: float) -> str:
    first, second = (rounded(factor * part) for part in trial.w)
    return f"w = ({first}, {second}), b = {rounded(factor * denoised(trial.bias))}"


def _errors(trial: Trial) -> str:
    count = int(trial.wrong.sum())
    return {0: "no errors", 1: "1 error"}.get(count, f"{count:,} errors")


def street_verdict(yours: Trial, best: Trial, *, revealed: bool) -> str:
    if math.isinf(yours.objective):
        return "Your line does not part the classes, so it has no street."
    if yours.objective <= _AS_GOOD * best.objective:
        return "Your line parts the classes, and its street is within 1% of the widest."
    if not revealed:
        return "Your line parts the classes. Can you make its street wider?"
    return "Your line parts the classes, but the best line has a wider street."


def objective_verdict(yours: Trial, best: Trial, *, revealed: bool) -> str:
    text = f"Your line makes {_errors(yours)}."
    if math.isinf(yours.objective):
        return f"{text} A hard margin allows none, so it has no street."
    if yours.objective <= _AS_GOOD * best.objective:
        return f"{text} Its objective is within 1% of the best."
    if revealed and yours.width > best.width:
        return f"{text} Its street is wider, but the points inside it cost more than that saves."
    return f"{text} Can you lower its objective?"
