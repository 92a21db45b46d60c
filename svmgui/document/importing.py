"""One reading of a table, and the document that it gives."""

from pathlib import Path
from typing import Any, NamedTuple

from svmgui.core.settings import DEFAULTS
from svmgui.document.document import Document
from svmgui.document.making import document_of
from svmgui.formats.tables import Choice as Columns
from svmgui.formats.tables import EncodingAdvice, read_table
from svmgui.formats.tables.table import Points, Table
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_IN_THE_WINDOW = EncodingAdvice(
    if_misread="pick another Encoding where you choose the columns",
    if_unreadable="save it as UTF-8",
)


class Import(NamedTuple):
    """One reading of a table. If it gives no points, `refusal` says why."""

    source: Path | bytes
    table: Table
    columns: Columns
    points: Points | None = None
    document: Document | None = None
    refusal: str = ""
    names: tuple[str, ...] = ()  # The training points' columns, if this is a test set.

    @property
    def options(self) -> dict[str, Any]:
        """For `read_points` to read the same again."""
        numbers = {
            "x": self.columns.x + 1,
            "y": self.columns.y + 1,
            "label": self.columns.label + 1,
        }
        form = {"sheet": self.table.sheet, "encoding": self.table.encoding}
        return numbers | {name: value for name, value in form.items() if value}


def read_import(
    source: Path | bytes, watch: Watch, names: tuple[str, ...] = (), **options: Any
) -> Import:
    """The likeliest columns or, for a test set, those that match the training points' `names`."""
    watch.begin("Reading")
    table = read_table(source, check=watch.check, advice=_IN_THE_WINDOW, **options)
    try:
        columns = table.choose_like(names) if names else table.choose()
    except SvmguiError as error:
        if len(table.names) < 3 and len(table.sheets) < 2:
            raise
        return Import(source, table, Columns(0, 0, 0, True), refusal=str(error), names=names)
    return with_columns(Import(source, table, columns, names=names), columns)


def with_columns(reading: Import, columns: Columns) -> Import:
    """The same table, with other columns chosen."""
    reading = Import(reading.source, reading.table, columns, names=reading.names)
    try:
        points = reading.table.points(columns)
        return reading._replace(points=points, document=document_of(points, DEFAULTS))
    except SvmguiError as error:
        return reading._replace(refusal=str(error))
