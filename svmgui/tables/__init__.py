"""Tables in: from a file's bytes to labelled points.

A reader in `readers` turns bytes into a `grid` of cells, which becomes a `table`. Then `kinds`
says what each column holds, `choice` picks the label and the features, and `points` gives the rows.
`matching` finds a model's columns in another table. `numbers` and `words` read single cells, and
`rows` keeps what a row holds besides its features. Start with `read_points`, below.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import check_size, read_bytes
from svmgui.runtime.language import joined, later, refused, tr
from svmgui.tables.choice import ColumnChoice, guess_columns, guess_features
from svmgui.tables.grid import Check, Grid
from svmgui.tables.points import Points, points_of
from svmgui.tables.readers.arff import is_arff, read_arff
from svmgui.tables.readers.arrays import is_mat, is_numpy, load_mat, load_numpy, read_arrays
from svmgui.tables.readers.delimited import read_delimited
from svmgui.tables.readers.json_tables import is_json, read_json
from svmgui.tables.readers.layout import NoTableError
from svmgui.tables.readers.libsvm import is_libsvm, read_libsvm
from svmgui.tables.readers.refusals import refuse_foreign
from svmgui.tables.readers.workbook import is_workbook, read_workbook
from svmgui.tables.table import Table
from svmgui.tables.words import ColumnName, parse_labels, repeats_names

__all__ = [
    "Advice",
    "ColumnChoice",
    "Points",
    "Table",
    "parse_labels",
    "points_of",
    "read_columns",
    "read_points",
    "read_table",
]


class Advice(NamedTuple):
    """What a user can do about a wrong guess: whole sentences, marked with `later`."""

    if_misread: str = later("If that looks wrong, save it as UTF-8.")
    if_unreadable: str = later("If it is text, save it as UTF-8.")
    on_header: str = later("If that is wrong, give the table a header of words.")


_NAME_IT = "name its encoding (--encoding, or encoding= in Python)"
_BY_OPTION = Advice(
    f"If that looks wrong, {_NAME_IT}.",
    f"If it is text, {_NAME_IT}.",
    "If that is wrong, pass --header or --no-header (header= in Python).",
)


def read_points(
    source: str | Path | bytes,
    x: ColumnName = None,
    y: ColumnName = None,
    label: ColumnName = None,
    encoding: str | None = None,
    *,
    sheet: str | int | None = None,
    features: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    group: ColumnName | Literal[False] = None,
) -> Points:
    """Read labelled points from a file, its bytes, or "-" for standard input.

    Columns go by name, or by number from 1. `features` is "all" or a list, in place of x and y.
    `header` says whether the first row names the columns; by default that is guessed.
    `group` is the column that names each row's subject; None guesses, and False says there is none.
    """
    if features is not None and (x is not None or y is not None):
        raise SvmguiError("Give either the features, or x and y, but not both.")
    form = {"encoding": encoding, "sheet": sheet, "header": header}
    return points_of(*read_columns(source, x, y, label, features, group, **form))


def read_columns(
    source: str | Path | bytes,
    x: ColumnName,
    y: ColumnName,
    label: ColumnName,
    features: str | Sequence[str | int] | None,
    group: ColumnName | Literal[False],
    **form: Any,
) -> tuple[Table, ColumnChoice]:
    """Read a table in this `form`, and choose its columns as `read_points` describes."""
    table = read_table(source, fewest_numbers=2 if features is None else 1, **form).grouped_by(
        group
    )
    if features is None:
        return table, guess_columns(table, x, y, label)
    return table, guess_features(table, features, label)


def read_table(
    source: str | Path | bytes,
    *,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    expected: Sequence[str] | None = None,
    check: Check = lambda: None,
    advice: Advice = _BY_OPTION,
    fewest_numbers: int = 2,
) -> Table:
    """Read the cells of a table in any form. `check` is called often, and may raise to cancel.

    A table has `fewest_numbers` columns of numbers, or more. A first row that holds the `expected`
    names, which are those of a model's columns, is a header.
    """
    data = source if isinstance(source, bytes) else read_bytes(source)
    check_size(len(data), later("The table is larger than the limit of {limit} MB."))
    check()
    refuse_foreign(data)

    def read(has_header: bool | None) -> Table:
        grid_with = partial(_read_grid, data, encoding, sheet, has_header, check, advice)
        # Rows with two numbers come first, since a title or a cover sheet may have one.
        for least in range(2, fewest_numbers, -1):
            with suppress(NoTableError):
                return Table(grid_with(least), header)
        return Table(grid_with(fewest_numbers), header)

    table = read(header)
    line = table.grid.doubtful_line
    if header is None and table.grid.header is False and repeats_names(table.head(1)[0], expected):
        line, table = int(table.lines[0]), read(True)
    if line:
        guess = (
            tr("Took line {line} for the header, though it holds numbers.", line=line)
            if table.has_header
            else tr("Took line {line} for data, though it could be a header.", line=line)
        )
        table.grid.notes.append(joined(guess, tr(advice.on_header)))
    if header is not None and table.grid.header is None:
        table.grid.notes.append(tr("This kind of file has no header row to switch on or off."))
    return table


def _read_grid(
    data: bytes,
    encoding: str | None,
    sheet: str | int | None,
    header: bool | None,
    check: Check,
    advice: Advice,
    least: int,
) -> Grid:
    """Hand the file to the reader for its kind. A row of data has at least `least` numbers."""
    if is_mat(data):
        return read_arrays(load_mat(data), sheet)
    if is_numpy(data):
        return read_arrays(load_numpy(data), sheet)
    if is_workbook(data):
        return read_workbook(data, sheet, check, header, least)
    text, used = _decode(data, encoding, advice)
    check()
    if is_json(text):
        grid = read_json(text, sheet, check, header)
    elif is_arff(text):
        grid = read_arff(text, check)
    elif is_libsvm(text):
        grid = read_libsvm(text, check)
    else:
        grid = read_delimited(text, check, least, header)
    grid.encoding = used
    if encoding is None and not used.startswith("utf") and not text.isascii():
        guess = tr("Read the text as {encoding}.", encoding=used)
        grid.notes.append(joined(guess, tr(advice.if_misread)))
    return grid


def _decode(data: bytes, encoding: str | None, advice: Advice) -> tuple[str, str]:
    """Return the text, with every line ended by a line feed, and its encoding."""
    if encoding is None:
        from charset_normalizer import from_bytes

        # A table is not prose: judged as prose, the right reading may be dropped or ranked second.
        matches = from_bytes(
            data, cp_isolation=["utf_8", "utf_16", "cp1252", "gb18030"], threshold=1
        )
        best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if best is None:
            unknown = tr("This is no known kind of table, nor text in a usual encoding.")
            raise SvmguiError(joined(unknown, tr(advice.if_unreadable)))
        text, encoding = str(best), best.encoding
    else:
        try:
            text = data.decode(encoding)
        except LookupError:
            raise refused("There is no text encoding {encoding!r}.", encoding=encoding) from None
        except ValueError as error:
            raise refused(
                "The text is not in {encoding}: {cause}.", encoding=encoding, cause=error
            ) from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    for invisible in "\0\x1a\ufeff":
        text = text.replace(invisible, "")
    return text if text.endswith("\n") else text + "\n", encoding
