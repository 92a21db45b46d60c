"""A model as one Python module that needs only the standard library.

Names and values enter the module through `repr` alone, and never its comments or docstrings.
"""

from collections.abc import Iterable, Iterator, Mapping
from textwrap import indent
from typing import Any

from svmgui.core.coupling import LEAST_PROBABILITY
from svmgui.core.machines import class_pairs
from svmgui.core.model import Model
from svmgui.core.strategies import HIGHEST, LAST_STANDING, MOST_VOTES, NOBODY, SECOND
from svmgui.exports.expression import PYTHON, kernel_lines
from svmgui.exports.terms import ABOUT_PLANES, by_plane, plane_of, plane_table, value_codes

_INDENT = " " * 4

_HEAD = '''"""A support vector classifier, exported by svmgui.

    predict(points)        the class of each point
    predict_proba(points)  for each point, the probability of each of CLASSES
    unknowns(points)       for each point, the columns that hold a gap or a value never seen

A point is a row of the training table's COLUMNS, in their order and units. A gap is None or NaN.
Only the standard library is needed.
Trained with: {0.kernel} kernel, {cost}, {0.loss} loss, strategy {0.strategy}.
"""

import math
'''

_PREDICT = '''
def predict(points):
    """The class of each point."""
    return [CLASSES[decide(machine_values(point))] for point in points]


def unknowns(points):
    """For each point, the indices of the columns that the model uses, but had to do without."""
    return [[column for column in USED if column not in known] for known in map(read, points)]


def machine_values(point):
    """Each machine's f at one point: its bias plus the sum of coefficient * kernel."""
    values, known = [], read(point)
    if len(known) < len(USED) and not TAKES_GAPS:
        raise ValueError("A point is not finite: it has a gap in a column that is on an axis.")
    for plane in PLANES:
        x1, x2 = place(known, plane)
        try:
            row = [kernel(x1, x2, z1, z2) for z1, z2 in plane["vectors"]]
        except ArithmeticError:
            finite(math.inf)
        for bias, terms in plane["machines"]:
            f = bias + sum(coefficient * row[vector] for vector, coefficient in terms.items())
            values.append(finite(f))
    return values


def read(point):
    """What is known of a point, by column: a number, or a text's index in VALUES."""
    if isinstance(point, (str, dict)) or len(point) != WIDTH:
        raise ValueError(
            f"A point must be a list of {{WIDTH}} values, not {{point!r}}. "
            "Pass a list of rows; for a data frame, pass frame.values."
        )
    cells, known = list(point), {{}}
    for column in USED:
        cell = cells[column]
        if cell is None or type(cell).__name__ == "NAType" or cell != cell:
            continue
        if column in VALUES:
            text = str(cell) if isinstance(cell, str) else str(cell).removesuffix(".0")
            if text in VALUES[column]:
                known[column] = VALUES[column][text]
        elif not math.isnan(number(cell)):
            known[column] = number(cell)
    return known


def number(cell):
    """A cell of a column of numbers. An empty text or a word there is a gap."""
    try:
        return float(cell)
    except ValueError:
        return math.nan


def place(known, plane):
    """A point's place on a plane, in scaled units. Each column that is known adds its part."""
    mean, scale = plane["mean"], plane["scale"]
    x = y = 0.0
    for column, value in known.items():
        is_log, centre, across, up = plane["columns"][column]
        if column in plane["steps"]:
            across, up = plane["steps"][column][value]
            x, y = x + across, y + up
        elif across or up:
            value = (math.log10(value) if is_log else value) - centre
            x, y = x + across * value, y + up * value
    return finite((x - mean[0]) / scale[0]), finite((y - mean[1]) / scale[1])


def finite(value):
    if not math.isfinite(value):
        raise ValueError("A point is not finite, or is too far from the data.")
    return value


def kernel(x1, x2, z1, z2):
    {kernel}
'''

_LARGEST = '''
def decide(values):
    """There is a machine for each class, and the first with the largest f wins."""
    return values.index(max(values))
'''

_VOTE = '''
def decide(values):
    """Each machine votes for one class of its pair, and the first with the most votes wins."""
    votes = [0] * len(CLASSES)
    for (first, second), f in zip(PAIRS, values):
        votes[first if f > 0 else second] += 1
    return votes.index(max(votes))
'''

_VOTE_THEN_SCORE = '''
def decide(values):
    """Each machine votes for one class of its pair. A tie goes to the largest sum of f."""
    votes, sums = [0] * len(CLASSES), [0.0] * len(CLASSES)
    for (first, second), f in zip(PAIRS, values):
        votes[first if f > 0 else second] += 1
        sums[first] += f
        sums[second] -= f
    return max(range(len(CLASSES)), key=lambda k: (votes[k], sums[k]))
'''

_ELIMINATE = '''
def decide(values):
    """Go down ORDER. A duel between two classes that are still in puts the loser out."""
    standing = set(range(len(CLASSES)))
    for machine in ORDER:
        (first, second), f = PAIRS[machine], values[machine]
        if first in standing and second in standing{unless_abstaining}:
            standing.remove(second if f > 0 else first)
    return min(standing)
'''

_PROBABILITIES = '''
def predict_proba(points):
    """For each point, the probability of each of CLASSES."""
    return [couple(machine_values(point)) for point in points]


def couple(values):
    """Platt's sigmoid for each pair, coupled by Wu, Lin and Weng's second method (2004)."""
    count = len(CLASSES)
    system = [[1.0] * (count + 1) for _ in range(count)]  # (Q + 11') p = 1
    for pair, ((a, b), (slope, offset)) in enumerate(zip(PAIRS, PLATT)):
        duel = {duel}
        r = (1 + math.tanh((slope * duel + offset) / 2)) / 2  # P(a | a or b)
        r = min(max(r, {least}), 1 - {least})
        system[a][a] += (1 - r) ** 2
        system[b][b] += r**2
        system[a][b] = system[b][a] = 1 - r * (1 - r)
    for k in range(count):  # Gauss-Jordan; a positive definite system needs no pivoting
        pivot = [value / system[k][k] for value in system[k]]
        system = [[value - row[k] * p for value, p in zip(row, pivot)] for row in system]
        system[k] = pivot
    shares = [max(row[-1], 0.0) for row in system]
    total = sum(shares)
    return [share / total for share in shares]
'''

_NO_PROBABILITIES = """
def predict_proba(points):
    raise ValueError("This model has no probabilities: it was not calibrated.")
"""


def module_text(model: Model) -> str:
    """Write the source of a module with `predict`, `predict_proba` and `unknowns`."""
    C, nu = model.settings.C, model.settings.nu
    parts = [
        _HEAD.format(model.settings, cost=f"C = {C:g}" if nu is None else f"nu = {nu:g}"),
        _constants(model),
        _PREDICT.format(kernel="\n    ".join(kernel_lines(model.settings, PYTHON))),
        _decision(model),
        _probabilities(model),
        "",
        *_tables(model),
    ]
    return "\n".join(parts)


def _constants(model: Model) -> str:
    values = {
        "classes": model.classes.tolist(),
        "columns": model.features,
        "width": model.width,
        "takes_gaps": plane_of(model).is_mixed,
        **model.settings.kernel_parameters,
    }
    text = "".join(f"{name.upper()} = {value!r}\n" for name, value in values.items())
    for name in ("class_weight", "min_recall"):
        if value := getattr(model.settings, name):
            text += "# This has moved the boundary: a prediction need not be the likeliest class.\n"
            text += f"{name.upper()} = {value!r}\n"
    return text


def _decision(model: Model) -> str:
    rule = model.rule
    if rule.method == LAST_STANDING:
        unless_abstaining = {NOBODY: " and f != 0", SECOND: ""}[rule.at_zero]
        return _ELIMINATE.format(unless_abstaining=unless_abstaining)
    vote = _VOTE_THEN_SCORE if rule.ties_by_score else _VOTE
    return {HIGHEST: _LARGEST, MOST_VOTES: vote}[rule.method]


def _probabilities(model: Model) -> str:
    if model.platt is None:
        return _NO_PROBABILITIES
    duel = "values[pair]" if model.pairwise else "(values[a] - values[b]) / 2"
    return _PROBABILITIES.format(duel=duel, least=LEAST_PROBABILITY)


def _tables(model: Model) -> Iterator[str]:
    used = plane_of(model).used.tolist()
    yield _table("USED", "The columns that count. The others may hold anything.", _lines(used, 16))
    codes = value_codes(model)
    yield f"# For each text column in USED, the index of each value.\nVALUES = {_dict(codes)}\n"
    pairs = _lines(map(tuple, class_pairs(len(model.classes)).tolist()), 8)
    yield _table("PAIRS", "Indices into CLASSES. A duel above 0 favours the first.", pairs)
    if model.rule.method == LAST_STANDING:
        order = _lines(model.rule.order.tolist(), 16)
        yield _table("ORDER", "The machines, in the order in which they duel.", order)
    if model.platt is not None:
        platt = _lines(map(tuple, model.platt.tolist()), 2)
        yield _table("PLATT", "The slope and offset of each pair's sigmoid.", platt)
    planes = [_plane_text(part) for part in by_plane(model)]
    yield _table("PLANES", ABOUT_PLANES, "".join(planes))
    if len(planes) == 1:
        yield 'PLANE = PLANES[0]["columns"]\n'


def _plane_text(model: Model) -> str:
    """Write the entry in PLANES of a model on one plane."""
    table = plane_table(model)
    entries = {
        "columns": _list(_lines(table.columns, 1)),
        "steps": _dict(table.steps),
        "mean": table.mean,
        "scale": table.scale,
        "vectors": _list(_lines(table.vectors, 2)),
        "machines": _list(_lines(table.machines, 1)),
    }
    return f"{_dict(entries)},\n"


def _table(name: str, comment: str, lines: str) -> str:
    return f"{indent(comment, '# ')}\n{name} = {_list(lines)}\n"


def _list(lines: str) -> str:
    return f"[\n{indent(lines, _INDENT)}]"


def _dict(entries: Mapping[Any, object]) -> str:
    """Write an entry to a line. A value that is a string is taken for code."""
    lines = "".join(f"{key!r}: {value},\n" for key, value in entries.items())
    return f"{{\n{indent(lines, _INDENT)}}}" if lines else "{}"


def _lines(items: Iterable[Any], per_line: int) -> str:
    cells = [f"{item!r}," for item in items]
    return "".join(" ".join(cells[i : i + per_line]) + "\n" for i in range(0, len(cells), per_line))
