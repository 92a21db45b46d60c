"""Each pixel's zone: its class, and whatever else decides its shade, packed into one number.

The machines are known on a coarse field with a node at the corner of every `step` x `step` block of
pixels. A cell whose corners agree is filled at once; the others are decided pixel by pixel.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.duels import class_scores, closest_duel, count_votes, first_highest
from svmgui.core.strategies import HIGHEST, MOST_VOTES, Rule
from svmgui.core.sums.field import UNSURE, agreed_cells
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each

# Among many classes, only a few can win the vote in one cell. Only their machines matter there.
#
# A machine with the same sign at the cell's four corners casts the same vote throughout it. So each
# class has some sure votes, and some that are open. One that cannot reach the best sure count is
# out.

MANY_MACHINES = 40  # with fewer, choosing among them costs more than it saves


@compiled
def contenders_machines(rule: Rule, corners: Floats, kept_class: int) -> Ints:
    """The machines of the classes that may win or tie, and of `kept_class` if there is one.

    `corners` is (machines, 4). Without the other machines, the losers only get fewer votes still.
    """
    sure, most = np.zeros(rule.classes, np.int64), np.zeros(rule.classes, np.int64)
    for m in range(len(corners)):
        always = min(corners[m, 0], corners[m, 1], corners[m, 2], corners[m, 3]) > 1e-300
        never = max(corners[m, 0], corners[m, 1], corners[m, 2], corners[m, 3]) <= 0
        first, second = rule.sides[m, 0], rule.sides[m, 1]
        sure[first] += always
        sure[second] += never
        most[first] += not never
        most[second] += not always
    needed = 0
    for votes in sure:
        needed = max(needed, int(votes))
    if kept_class >= 0:
        most[kept_class] = needed
    machines = np.empty(len(corners), np.int64)
    count = 0
    for m in range(len(corners)):
        machines[count] = m
        count += max(most[rule.sides[m, 0]], most[rule.sides[m, 1]]) >= needed
    return machines[:count]


CLASS_BITS, AMBIGUOUS, BEYOND_MARGIN, LEVEL_SHIFT = 63, 64, 128, 8
NO_LEVEL, VOTES, TENTHS = range(3)
WINNER = -1
_QUEUED = -2


class Zoning(NamedTuple):
    """What tells one zone from another, besides the class."""

    rule: Rule
    margins: bool = False
    ambiguity: bool = False
    level: int = NO_LEVEL  # TENTHS is for values that are probabilities
    focus: int = WINNER  # whose level


@compiled
def zone_codes(zoning: Zoning, values: Floats) -> tuple[Ints, Floats]:
    """The zone at each point, and the smallest of the winner's duels there."""
    rule = zoning.rule
    scores = class_scores(rule, values)
    codes = first_highest(scores)
    lead = closest_duel(rule, values, codes)
    ambiguity = zoning.ambiguity and (rule.method == MOST_VOTES or rule.claims)
    counting = (ambiguity or zoning.level == VOTES) and (
        rule.method != MOST_VOTES or rule.ties_by_score
    )
    votes = count_votes(rule, values) if counting else scores
    for i in range(len(codes)):
        winner = codes[i]
        shown = winner if zoning.focus == WINNER else zoning.focus
        claims = 1
        if rule.claims and counting:
            claims = 0
            for k in range(rule.classes):
                claims += votes[k, i] > 0
        elif ambiguity and not lead[i] > 0:
            claims = 0
            for k in range(rule.classes):
                claims += votes[k, i] == votes[winner, i]
        if ambiguity and claims != 1:
            codes[i] |= AMBIGUOUS
        if zoning.margins and (values[winner, i] if rule.claims else lead[i]) >= 1:
            codes[i] |= BEYOND_MARGIN
        if zoning.level == TENTHS:
            codes[i] |= min(int(10 * values[shown, i]), 9) << LEVEL_SHIFT
        elif zoning.level == VOTES:
            by_claims = rule.claims and zoning.focus == WINNER
            codes[i] |= (claims if by_claims else int(votes[shown, i])) << LEVEL_SHIFT
    return codes, lead


@compiled
def scan(zoning: Zoning, field: Floats, step: int, errors: Floats, stop: Ints) -> Ints:
    """The zone of every pixel. Where `errors` leaves the class in doubt, it is UNSURE."""
    rows, columns = field.shape[1] - 1, field.shape[2] - 1
    nodes, lead = zone_codes(zoning, field.reshape(len(field), -1))
    cells = agreed_cells(nodes, lead, errors)
    image = np.empty((rows * step, columns * step), np.int16)
    queue = np.empty(rows * columns, np.int64)
    queued = 0
    for j in range(rows):
        for i in range(columns):
            _fill(image[j * step], i * step, step, cells[j, i])
            if cells[j, i] == UNSURE:
                queue[queued], cells[j, i] = j * columns + i, _QUEUED
                queued += 1
        for row in range(j * step + 1, (j + 1) * step):
            _copy(image[j * step], image[row])

    area = step * step
    weights = _bilinear_weights(step)
    has_crowd = zoning.rule.method == MOST_VOTES and len(field) > MANY_MACHINES
    at_once = 1 if has_crowd else max(1, 4096 // (area * len(field)))
    corners = np.empty((len(field), 4))
    every: Ints = np.arange(len(field))
    done = 0
    while done < queued and not stop[0]:
        batch = queue[done : min(queued, done + at_once)]
        done += len(batch)
        machines, among = every, zoning
        if has_crowd and errors[batch[0] // columns, batch[0] % columns] == 0:
            _read_corners(field, batch[0] // columns, batch[0] % columns, corners)
            machines = contenders_machines(zoning.rule, corners, zoning.focus)
            among = _with_only(zoning, machines)
        values = np.empty((len(machines), len(batch) * area))
        for b, cell in enumerate(batch):
            j, i = cell // columns, cell % columns
            _interpolate_cell(field, machines, j, i, weights, values, b * area)
        codes, lead = zone_codes(among, values)
        for b, cell in enumerate(batch):
            j, i = cell // columns, cell % columns
            if errors[j, i] > 0:
                _mark_doubt(zoning.rule, values, lead, errors[j, i], codes, b * area, area)
            block = image[j * step : (j + 1) * step, i * step : (i + 1) * step]
            for row in range(step):
                _copy(codes[b * area + row * step :], block[row])
            if errors[j, i] == 0:
                queued = _follow_tips(block, j, i, cells, queue, queued)
    return image


@compiled
def _read_corners(field: Floats, j: int, i: int, corners: Floats) -> None:
    for m in each(len(field)):
        corners[m, 0], corners[m, 1] = field[m, j, i], field[m, j, i + 1]
        corners[m, 2], corners[m, 3] = field[m, j + 1, i], field[m, j + 1, i + 1]


@compiled
def _with_only(zoning: Zoning, machines: Ints) -> Zoning:
    rule = zoning.rule
    sides = np.empty((len(machines), 2), np.int64)
    for k in each(len(machines)):
        sides[k, 0], sides[k, 1] = rule.sides[machines[k], 0], rule.sides[machines[k], 1]
    fewer = Rule(
        rule.method, rule.classes, sides, rule.order, rule.ties_by_score, rule.at_zero, rule.claims
    )
    return Zoning(fewer, zoning.margins, zoning.ambiguity, zoning.level, zoning.focus)


@compiled
def _bilinear_weights(step: int) -> Floats:
    weights = np.empty((4, step * step))
    for p in range(step * step):
        u, v = (p % step + 0.5) / step, (p // step + 0.5) / step
        weights[0, p], weights[1, p] = (1 - u) * (1 - v), u * (1 - v)
        weights[2, p], weights[3, p] = (1 - u) * v, u * v
    return weights


@compiled
def _interpolate_cell(
    field: Floats, machines: Ints, j: int, i: int, weights: Floats, values: Floats, offset: int
) -> None:
    for row, m in enumerate(machines):
        a, b, c, d = field[m, j, i], field[m, j, i + 1], field[m, j + 1, i], field[m, j + 1, i + 1]
        pixels = values[row, offset:]
        for p in each(weights.shape[1]):
            pixels[p] = (
                a * weights[0, p] + b * weights[1, p] + c * weights[2, p] + d * weights[3, p]
            )


@compiled
def _mark_doubt(
    rule: Rule, values: Floats, lead: Floats, error: float, codes: Ints, offset: int, count: int
) -> None:
    """A pixel is certain if its winner's duels are, or else if the sign of every duel is."""
    signs_decide = rule.method != HIGHEST and not rule.ties_by_score
    for p in range(offset, offset + count):
        if lead[p] <= error:
            certain = signs_decide and lead[p] < -error
            for m in range(len(values) if certain else 0):
                certain &= abs(values[m, p]) > error
            codes[p] = codes[p] if certain else UNSURE


@compiled
def _follow_tips(block: Ints, j: int, i: int, cells: Ints, queue: Ints, queued: int) -> int:
    """The tip of a zone can enter a cell between two corners. Queue the neighbours it reaches."""
    last = len(block) - 1
    for dj, di in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        inside = 0 <= j + dj < cells.shape[0] and 0 <= i + di < cells.shape[1]
        if not inside or cells[j + dj, i + di] == _QUEUED:
            continue
        for k in range(last + 1):
            row, column = (k if dj == 0 else last * (dj > 0)), (k if di == 0 else last * (di > 0))
            if block[row, column] != cells[j + dj, i + di]:
                queue[queued], cells[j + dj, i + di] = (j + dj) * cells.shape[1] + i + di, _QUEUED
                queued += 1
                break
    return queued


@compiled
def _fill(row: Ints, start: int, count: int, code: int) -> None:
    part = row[start : start + count]
    for p in each(count):
        part[p] = code


@compiled
def _copy(source: Ints, target: Ints) -> None:
    for p in each(len(target)):
        target[p] = source[p]
