"""Groups of rows that are too alike to test each other: one subject's rows, or copies of a row.

A group stays in one fold. Groups are given as one number for each row, or as None where every row
stands alone.
"""

from functools import lru_cache

import numpy as np

from svmgui.core.solvers.problem import find_twins
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled, same_as

NEVER = -1  # the fold of a row that is never held out
_CROWDED = 3.0  # rows that chance puts at a place: then 95% of all rows have an equal anyway
_AT_A_TIME = 16  # columns
_EXCESS = 5.0  # times as many equal rows as chance gives a class: then they were copied


def assign_folds(labels: Ints, folds: int, seed: int, groups: Ints | None = None) -> Ints:
    """Return the fold that holds each row out. Every use of folds starts here.

    Each class is shuffled and dealt round the folds like cards, and a group is dealt as one card.
    Every class is in every training set, so a class of one row or one group is NEVER held out.
    """
    random = np.random.Generator(np.random.PCG64(_seeded(seed)))
    if groups is None:
        return _dealt_round(labels, random.permutation(len(labels)), folds)
    groups = numbered(groups)
    sizes = np.bincount(groups)
    shuffled = random.permutation(len(sizes))
    largest_first = shuffled[np.argsort(-sizes[shuffled], kind="stable")]  # for even folds
    fold = _dealt_round(rarest_classes(labels, groups), largest_first, folds)[groups]
    for k in np.unique(labels):  # groups that were dealt for other classes may hold all of this one
        own = labels == k
        if np.ptp(fold[own]) == 0:
            fold[groups == groups[own][0]] = NEVER
    used = np.unique(fold[fold != NEVER])
    return np.where(fold == NEVER, NEVER, used.searchsorted(fold))


@lru_cache(maxsize=16)
def _seeded(seed: int) -> np.random.SeedSequence:
    """Keep a seed's mixed bits, since mixing takes longer than shuffling a few hundred points."""
    return np.random.SeedSequence(seed)


def _dealt_round(suits: Ints, shuffled: Ints, folds: int) -> Ints:
    """Deal the cards round the folds, suit by suit in the order in which the suits come up.

    That order keeps the classes' names from making any difference.
    """
    counts, in_order = np.bincount(suits), suits[shuffled]
    first_seen = np.full(len(counts), len(suits))
    np.minimum.at(first_seen, in_order, np.arange(len(suits)))
    deck = shuffled[first_seen[in_order].argsort(kind="stable")]
    deck = deck[counts[suits[deck]] > 1]
    fold = np.full(len(suits), NEVER)
    fold[deck] = np.arange(len(deck)) % folds
    return fold


def numbered(values: np.ndarray) -> Ints:
    """Give equal values the same number, counting from 0 as the values first come up."""
    _, first, codes = np.unique(values, return_index=True, return_inverse=True)
    return first.argsort().argsort()[codes]


def groups_in_each_class(labels: Ints, groups: Ints, classes: int = 0) -> Ints:
    """Count the different groups that have a row in each class."""
    count = groups.max() + 1
    return np.bincount(np.unique(labels * count + groups) // count, minlength=classes)


def rarest_classes(labels: Ints, groups: Ints) -> Ints:
    """Return, for each `numbered` group, the class of its rows that the fewest groups have."""
    rarest_first = groups_in_each_class(labels, groups)[labels].argsort(kind="stable")
    _, first = np.unique(groups[rarest_first], return_index=True)
    return labels[rarest_first[first]]


def independent_rows(weights: Floats, groups: Ints | None) -> float:
    """Return how many independent, equal rows these rows are worth, by Kish's formula."""
    weights = weights / weights.max()
    totals = weights if groups is None else np.bincount(groups, weights)
    return float(totals.sum() ** 2 / (totals @ totals))


def copies_among(X: Floats, labels: Ints) -> Ints | None:
    """Return the groups that copies of a row form, or None if no row was copied.

    Rows can also be equal by chance, and new rows will then be equal to them too. So equal rows are
    copies only where the columns have too many values for that to happen, and only in a class that
    has far more equal rows than its own values explain.
    """
    keys = row_hashes(X) + labels.astype(np.uint64)
    ordered = np.sort(keys)
    if not (ordered[1:] == ordered[:-1]).any():
        return None
    _, first, place, repeats = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    distinct, classes = X[first], labels[first]
    is_copied: Flags = repeats > 1
    is_copied &= len(X) * _chances(distinct, itself=1) < _CROWDED
    for k in np.unique(classes[is_copied]):
        own = classes == k
        by_chance = repeats[own].sum() * _chances(distinct[own], itself=0)
        is_copied[own] &= repeats[own] @ (repeats[own] - 1) > _EXCESS * repeats[own] @ by_chance
    if not is_copied.any():
        return None
    return np.where(is_copied[place], first[place], np.arange(len(X)))


def _chances(distinct: Floats, itself: int) -> Floats:
    """Return the chance of each row's values, if each column were drawn by itself.

    With `itself` at 0, a row's own values are not among those that can be drawn.
    """
    chances, pool = np.ones(len(distinct)), max(len(distinct) - 1 + itself, 1)
    for start in range(0, distinct.shape[1], _AT_A_TIME):
        columns = np.add(distinct.T[start : start + _AT_A_TIME], 0.0, order="C")  # -0 becomes 0
        columns[np.isnan(columns)] = np.inf  # so that gaps are equal
        chances *= ((_equals(columns) - 1 + itself) / pool).prod(axis=0)
        if chances.max() < 1e-9:  # further columns could only lower it
            break
    return chances


def _equals_by_sorting(columns: Floats) -> Ints:
    found = (np.unique(column, return_inverse=True, return_counts=True) for column in columns)
    return np.array([counts[value] for _, value, counts in found])


@same_as(_equals_by_sorting)
@compiled
def _equals(columns: Floats) -> Ints:
    """Count, for each cell of (d, n) columns, the cells of its column that have its value."""
    equals = np.empty(columns.shape, np.int64)
    for j, column in enumerate(columns):
        value, values = find_twins(column, column, column)
        counts = np.zeros(values, np.int64)
        for i in range(len(value)):
            counts[value[i]] += 1
        for i in range(len(value)):
            equals[j, i] = counts[value[i]]
    return equals


def row_hashes(X: Floats) -> np.ndarray:
    """Give each row a number. Equal rows get the same one, and other rows nearly never do."""
    bits = np.ascontiguousarray(X).view(np.uint32)
    hashes: np.ndarray = np.einsum("ij,j->i", bits, _hash_factors(bits.shape[1]))
    return hashes


@lru_cache(maxsize=4)
def _hash_factors(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)
