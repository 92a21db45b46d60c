"""The same points under every strategy, kernel or loss."""

import time
from dataclasses import replace
from typing import NamedTuple

from svmgui.analysis.score import Score
from svmgui.analysis.validation import cross_validate, verdict_on
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.pipeline import fit_model
from svmgui.core.kernels import KERNELS
from svmgui.core.losses import LOSSES
from svmgui.core.model import Model
from svmgui.core.settings import Settings
from svmgui.core.strategies import STRATEGIES
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

COMPARABLE = {  # each setting's values, with their titles
    "strategy": {name: info.short_title for name, info in STRATEGIES.items()},
    "kernel": {name: info.title for name, info in KERNELS.items()},
    "loss": {name: info.title for name, info in LOSSES.items()},
}
SEPARATOR = " · "
LONGEST_FACTS = "250,000 support vectors\ncross-validated 100.0% (weighted)"  # to leave room for
_MOST_TIMED_TWICE = 5000  # points


class Contender(NamedTuple):
    """The model that one value of the compared setting gives, or why there is none."""

    value: str  # of the setting that is compared
    title: str
    model: Model | None = None
    refusal: str = ""  # why there is no model
    seconds: float = 0.0  # by the clock, to be shown
    effort: float = 0.0  # by counted work, to decide with
    score: Score | None = None  # cross-validated

    def facts(self) -> list[list[str]]:
        """Two lines of figures, each with the most important first. None without a model."""
        if self.model is None:
            return []
        machines = len(self.model.machines.bias)
        support = f"{len(self.model.support):,}" if self.model.has_support_vectors else "no"
        size = [
            f"{support} support vectors",
            f"{machines} machines" if machines > 1 else "1 machine",
        ]
        if not self.model.converged:
            size.insert(0, "did not converge")
        clock = f"{self.seconds:.1f} s" if self.seconds > 1 else f"{1000 * self.seconds:.1f} ms"
        score = [] if self.score is None else [f"cross-validated {self.score}"]
        return [size, [*score, f"fit {clock}"]]

    def summary(self) -> str:
        """All the facts and the score in full, or why there is no model."""
        lines = [SEPARATOR.join(line) for line in self.facts()]
        if self.model and self.score:
            lines.append(verdict_on(self.score, self.model.settings))
        return "\n".join(lines) or self.refusal


def contend(data: Dataset, settings: Settings, setting: str, value: str, watch: Watch) -> Contender:
    """Train with one setting changed. If that is refused, the result says why."""
    title = COMPARABLE[setting][value]
    try:
        variant = replace(settings, **{setting: value})  # type: ignore[arg-type]
        for _ in range(2):  # the first run may include loading the compiled code
            watch.take_effort()
            start = time.perf_counter()
            model = fit_model(data, variant, watch)
            seconds = time.perf_counter() - start
            if len(data.X) > _MOST_TIMED_TWICE:
                break
    except SvmguiError as error:
        return Contender(value, title, refusal=str(error))
    return Contender(value, title, model, seconds=seconds, effort=watch.take_effort())


def validated(contender: Contender, data: Dataset, watch: Watch) -> Contender:
    """With its score, if the classes are large enough to have one."""
    if contender.model is None:
        return contender
    try:
        score = cross_validate(data, contender.model.settings, watch).score
    except SvmguiError:
        return contender
    return contender._replace(score=score)
