"""The end of a table: empty rows and totals, where "Total" could pass for a class."""

import re
from operator import indexOf

from svmgui.formats.tables.cells.column import Column
from svmgui.formats.tables.cells.grid import is_blank
from svmgui.formats.tables.cells.words import quoted
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import tr

_SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?|sum(me)?|gesamt|somme|mean|average|mittelwert|moyenne"
    r"|合计|总计) ?:?"
)


def count_data_rows(columns: list[Column], lines: Ints) -> tuple[int, list[str]]:
    """The number of rows above the footer, and a note on each summary in it."""
    end = len(lines)
    notes = []
    while end:
        cells = [column[end - 1] for column in columns]
        words = [
            cell
            for cell, column in zip(cells, columns, strict=True)
            if end > 4 and _SUMMARY.fullmatch(cell.strip()) and indexOf(column, cell) == end - 1
        ]
        if words:
            notes.append(
                tr(
                    "Skipped line {line}, a summary: {cell}.",
                    line=lines[end - 1],
                    cell=quoted(words[0]),
                )
            )
        elif not is_blank(cells):
            break
        end -= 1
    return end, notes
