"""A row's cells in words: numbers, the values of text columns, gaps and unseen values."""

import numpy as np

from svmgui.core.columns import UNSEEN, Columns
from svmgui.runtime.arrays import Flags
from svmgui.runtime.language import joined, joined_names, later, tr

_GAPS = later("A gap in {columns} counts as a typical value.")
_UNSEEN = later("A value in {columns} was never seen, and counts as a typical one.")
_NAMED = 10  # columns in a sentence


def cell_words(inputs: Columns, column: int, value: float, digits: int = 6) -> str:
    """Return what a person reads for one cell."""
    if np.isnan(value):
        return tr("(gap)")
    if column not in inputs.text:
        return f"{value:z.{digits}g}"
    return tr("(never seen)") if value == UNSEEN else inputs.text[column][int(value)]


def statement(inputs: Columns, column: int, value: float) -> str:
    """Say what a text column holds, as in "sex is female", or that any column has a gap."""
    name = inputs.name(column)
    if np.isnan(value):
        return tr("a gap in {column}", column=name)
    if value == UNSEEN:
        return tr("an unseen {column}", column=name)
    return tr("{column} is {value}", column=name, value=cell_words(inputs, column, value))


def unknowns_of_row(inputs: Columns, gaps: Flags, unseen: Flags) -> str:
    """Name the columns in which one row has a gap or an unseen value, if there are any."""
    sentences = []
    for cells, sentence in (gaps, _GAPS), (unseen, _UNSEEN):
        if names := [repr(inputs.name(column)) for column in np.flatnonzero(cells).tolist()]:
            more = ["…"] if len(names) > _NAMED else []
            sentences.append(tr(sentence, columns=joined_names(names[:_NAMED] + more)))
    return joined(*sentences)
