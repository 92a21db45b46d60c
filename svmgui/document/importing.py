"""One reading of a table in the window, and the document that the reading gives."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from svmgui.core.plane import Plane
from svmgui.core.settings import DEFAULTS
from svmgui.document.document import Document, document_of, read_document
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later
from svmgui.runtime.watch import Watch
from svmgui.tables import Advice, ColumnChoice, Points, Table, read_table
from svmgui.tables.choice import guess_columns, usable_columns
from svmgui.tables.matching import columns_lacking, columns_like, lack_of_training_columns
from svmgui.tables.points import doubted, points_of
from svmgui.tables.words import ColumnName, column_options

_IN_THE_WINDOW = Advice(
    if_misread=later("If that looks wrong, pick another Encoding where you choose the columns."),
    on_header=later(
        "If that is wrong, switch “First row is a header” where you choose the columns."
    ),
)


class Axes(NamedTuple):
    """How the chosen columns become the two axes."""

    kind: str = "columns"  # of AXES
    log: frozenset[int] = frozenset()  # the table's columns whose logarithm is taken
    rank: int = 0  # of a pair

    def log_among(self, columns: ColumnChoice) -> tuple[int, ...]:
        """Return the `log` setting for these features."""
        return tuple(place for place, index in enumerate(columns.features) if index in self.log)


_PLAIN_AXES = Axes()


class Import(NamedTuple):
    """One reading of a table. If it gives no points, `refusal` says why."""

    source: Path | bytes
    table: Table
    columns: ColumnChoice
    points: Points | None = None
    document: Document | None = None
    refusal: str = ""
    names: tuple[str, ...] = ()  # The training points' features and label, if this is a test set.
    plane: Plane | None = None  # Their plane.
    axes: Axes = _PLAIN_AXES
    is_wide: bool = False  # Its usable columns are other than two of numbers.

    @property
    def options(self) -> dict[str, Any]:
        """The arguments with which `read_points` reads the same points again."""
        table = self.table
        stated = {name: value for name, value in table.form.items() if value is not None}
        return column_options(table.names, self.columns.features, self.columns.label) | stated

    def asking_for(self, columns: ColumnChoice, axes: Axes) -> "Import":
        """Return a reading that asks for other columns. `with_columns` then reads its points."""
        return self._replace(columns=columns, axes=axes, points=None, document=None, refusal="")

    def grouped_by(self, column: int | None) -> "Import":
        """Make this column the group, or have none. `with_columns` reads the points again."""
        wanted: str | Literal[False] = False if column is None else self.table.names[column]
        return self._replace(table=self.table.grouped_by(wanted))

    def with_log_of(self, document: Document) -> "Import":
        """Ask for the logarithms that a document from this reading has been given since."""
        assert self.points is not None
        logged = {document.feature_names[i] for i in document.inputs.log} if document.plane else ()
        named = zip(self.columns.features, self.points.columns, strict=False)
        log = frozenset(index for index, name in named if name in logged)
        if log == self.axes.log:
            return self
        return self.asking_for(self.columns, self.axes._replace(log=log))


def read_import(
    source: Path | bytes,
    watch: Watch,
    names: tuple[str, ...] = (),
    plane: Plane | None = None,
    group: ColumnName | Literal[False] = None,
    **options: Any,
) -> Import:
    """Read the likeliest columns or, for a test set, those with the training points' `names`."""
    watch.begin(later("Reading"))
    table = read_table(
        source,
        expected=names[:-1],
        check=watch.check,
        advice=_IN_THE_WINDOW,
        fewest_numbers=0,
        **options,
    ).grouped_by(group)
    reading = Import(source, table, ColumnChoice((0, 0), 0, True), names=names, plane=plane)
    try:
        # Two features can be told by their places, but any other number only by name.
        if len(names) not in (0, 3) and (lacking := columns_lacking(table, names)):
            raise SvmguiError(lack_of_training_columns(lacking))
        columns = columns_like(table, names) if names else usable_columns(table, None, None)
    except SvmguiError as error:
        if len(table.sheets) < 2 and (len(table.names) < 3 or len(names) not in (0, 3)):
            raise
        return reading._replace(refusal=str(error))
    if names:
        return with_columns(reading, columns)
    if len(columns.features) == 2 and not columns.text:
        return with_columns(reading, doubted(table, columns))
    reading = reading._replace(columns=columns, is_wide=True)
    try:  # The preview shows two of the columns, if there are two of numbers.
        pair = guess_columns(table, None, None, columns.label + 1)
    except SvmguiError as error:
        return reading._replace(refusal=str(error))
    return with_columns(reading, replace(pair, doubtful=True, rivals=columns.rivals))


def with_columns(
    reading: Import, columns: ColumnChoice, axes: Axes = _PLAIN_AXES, watch: Watch | None = None
) -> Import:
    """Read other columns of the same table. Making the axes can be slow."""
    reading = reading.asking_for(columns, axes)
    try:
        if reading.plane:  # test points go where the training points' plane puts them
            points = points_of(reading.table, columns, reading.plane)
            plane = reading.plane.for_columns(
                replace(reading.plane.inputs, values=points.inputs.values)
            )
            document = document_of(points, DEFAULTS, plane=plane)
        else:
            settings = replace(DEFAULTS, axes=axes.kind, log=axes.log_among(columns))
            points, document = read_document(reading.table, columns, settings, watch, axes.rank)
        return reading._replace(points=points, document=document)
    except SvmguiError as error:
        return reading._replace(refusal=str(error))
