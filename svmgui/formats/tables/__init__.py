"""Tables in: bytes, then cells, then the choice of columns, then points."""

from collections.abc import Sequence
from pathlib import Path

from svmgui.core.arrays import Floats
from svmgui.core.errors import SvmguiError
from svmgui.formats.atomic import check_size, read_bytes
from svmgui.formats.tables.choice import Choice, ColumnName, has_own_names
from svmgui.formats.tables.declared import is_arff, is_libsvm, read_arff, read_libsvm
from svmgui.formats.tables.delimited import read_delimited
from svmgui.formats.tables.grid import Check
from svmgui.formats.tables.table import Points, Table
from svmgui.formats.tables.words import parse_labels
from svmgui.formats.tables.workbook import is_workbook, read_workbook

__all__ = [
    "Choice",
    "Points",
    "Table",
    "has_own_names",
    "parse_labels",
    "read_coordinates",
    "read_points",
    "read_table",
]


def read_points(
    source: str | Path | bytes,
    x: ColumnName = None,
    y: ColumnName = None,
    label: ColumnName = None,
    encoding: str | None = None,
    *,
    sheet: str | int | None = None,
) -> Points:
    """Labelled points from a file, its bytes, or "-" for standard input.

    Columns go by name, or by number from 1.
    """
    table = read_table(source, encoding=encoding, sheet=sheet)
    return table.points(table.guess(x, y, label))


def read_coordinates(
    source: str | Path | bytes,
    names: Sequence[str] | None,
    x: ColumnName = None,
    y: ColumnName = None,
    encoding: str | None = None,
    *,
    sheet: str | int | None = None,
) -> tuple[Floats, list[str]]:
    """One (x, y) a row, NaN where unusable, and notes. `names` are the model's column names."""
    table = read_table(source, encoding=encoding, sheet=sheet)
    return table.coordinates(list(names or ())[:2], x, y)


def read_table(
    source: str | Path | bytes,
    *,
    encoding: str | None = None,
    sheet: str | int | None = None,
    check: Check = lambda: None,
) -> Table:
    """The cells of a table in any form. `check` is called often, and may raise to cancel."""
    data = source if isinstance(source, bytes) else read_bytes(source)
    check_size(len(data), "The table")
    check()
    if is_workbook(data):
        grid, sheet, sheets = read_workbook(data, sheet, check)
        return Table(grid, None, sheet, sheets)
    text, used = _decode(data, encoding)
    check()
    read = read_arff if is_arff(text) else read_libsvm if is_libsvm(text) else read_delimited
    grid = read(text, check)
    if encoding is None and not used.startswith("utf") and not text.isascii():
        grid.notes.append(f"Read the text as {used}. If that looks wrong, name another encoding.")
    return Table(grid, used, None, [])


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with every line ended by a line feed, and its encoding."""
    if encoding is None:
        from charset_normalizer import from_bytes

        # A table is not prose: judged as prose, the right reading may be dropped or ranked second.
        matches = from_bytes(
            data, cp_isolation=["utf_8", "utf_16", "cp1252", "gb18030"], threshold=1
        )
        best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if best is None:
            raise SvmguiError(
                "This is no workbook, nor text in a usual encoding. If text, name its encoding."
            )
        text, encoding = str(best), best.encoding
    else:
        try:
            text = data.decode(encoding)
        except LookupError:
            raise SvmguiError(f"There is no text encoding {encoding!r}.") from None
        except ValueError as error:
            raise SvmguiError(f"The text is not in {encoding}: {error}.") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    for invisible in "\0\x1a\ufeff":
        text = text.replace(invisible, "")
    return text if text.endswith("\n") else text + "\n", encoding
