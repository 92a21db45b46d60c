"""A kernel's formula as lines of Python or of JavaScript."""

from collections import Counter
from typing import NamedTuple

from svmgui.core.formula import PARAMETERS, Operation, parse
from svmgui.core.settings import Settings

_TIGHTNESS = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3}  # anything else needs no brackets
_TIGHTEST = 4


class Language(NamedTuple):
    """How a language spells what a formula needs."""

    library: str  # before the name of a function
    built_in: tuple[str, ...]  # the functions that need no library
    declaration: str  # before a new variable


PYTHON = Language("math.", ("min", "max", "abs"), "")
JAVASCRIPT = Language("Math.", (), "const ")


def kernel_steps(settings: Settings) -> tuple[Operation, ...]:
    """Return the steps that give K from x1, x2, z1 and z2. Every export starts from these."""
    return parse(settings.kernel_info.expression or settings.formula)


def kernel_lines(settings: Settings, language: Language) -> list[str]:
    """Write the body of a function that returns K. A part that is used twice gets a name."""
    steps = kernel_steps(settings)
    uses = Counter(earlier for step in steps for earlier in step.inputs)
    lines: list[str] = []
    parts: list[tuple[str, int]] = []  # each step's text, and how tightly that holds together
    for place, step in enumerate(steps):
        text = _spelled(step, [parts[earlier] for earlier in step.inputs], language)
        if step.inputs and uses[place] > 1:
            name = f"t{len(lines) + 1}"
            lines.append(f"{language.declaration}{name} = {text}")
            parts.append((name, _TIGHTEST))
        else:
            parts.append((text, _TIGHTNESS.get(step.operation, _TIGHTEST)))
    return [*lines, f"return {parts[-1][0]}"]


def _spelled(step: Operation, inputs: list[tuple[str, int]], language: Language) -> str:
    operation = step.operation

    def operand(place: int, least: int) -> str:
        text, tightness = inputs[place]
        return text if tightness >= least else f"({text})"

    if operation == "number":
        return repr(step.value)
    if not inputs:
        return operation.upper() if operation in PARAMETERS else operation
    if operation == "negate":
        return f"-{operand(0, _TIGHTEST)}"
    if own := _TIGHTNESS.get(operation):
        return f"{operand(0, own)} {operation} {operand(1, own + 1)}"
    name = "pow" if operation == "^" else operation
    library = "" if name in language.built_in else language.library
    return f"{library}{name}({', '.join(text for text, _ in inputs)})"
