"""Sheets of xlsx, xls and ods workbooks as cells."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from svmgui.runtime.language import later, refused, tr
from svmgui.tables.grid import Check, Grid, Row, check_shape, find_sheet
from svmgui.tables.readers.layout import NoTableError, grid_of_rows
from svmgui.tables.readers.refusals import opened_zip, refusing_damage
from svmgui.tables.words import quoted

_XLSX_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>/]*>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
_ODS_ROWS_SPANNED = re.compile(rb"""rows-spanned=["'](\d{1,18})""")
# A locked xlsx is a stream of this name; a locked xls has a FILEPASS record after its first.
_LOCK = re.compile(
    re.escape("EncryptedPackage".encode("utf-16-le"))
    + rb"|\x09\x08\x10\0\0\x06\x05\0(?s:.{12})(\x86\0\0\0)?\x2f\0"
)
_ODS_MANIFEST = "META-INF/manifest.xml"
_LOCKED = later("This workbook is locked with a password. Save a copy without one.")
_UNREADABLE = later("This is not a readable xlsx, xls or ods workbook: {cause}.")


class _Merge(NamedTuple):
    """A merged cell's first and last row and its first column, all from 0."""

    top: int
    bottom: int
    column: int


def is_workbook(data: bytes) -> bool:
    """Whether this is one of the two containers that workbooks come in."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(
    data: bytes, sheet: str | int | None, check: Check, header: bool | None, least: int
) -> Grid:
    """Read the named sheet, or the first that holds a table with `least` numbers in a row."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if not data.startswith(b"PK") and _LOCK.search(data):
        raise refused(_LOCKED)
    with refusing_damage(_UNREADABLE):
        ods_merges = _check_unpacked(data) if data.startswith(b"PK") else None
    check()
    with refusing_damage(_UNREADABLE):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    found = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    sheets = [entry.name for entry in found]
    hidden = {entry.name for entry in found if entry.visible != SheetVisibleEnum.Visible}
    candidates = sorted(sheets, key=hidden.__contains__)
    if sheet is not None:
        candidates = [find_sheet(sheets, sheet)]
    refusals = []
    for name in candidates:
        check()
        with refusing_damage(_UNREADABLE):
            cells = book.get_sheet_by_name(name, load_merged_cells=ods_merges is None)
            if ods_merges is None:
                ranges = cells.merged_cell_ranges
                merges = [_Merge(top, bottom, left) for (top, left), (bottom, _) in ranges]
            else:
                merges = ods_merges[sheets.index(name)]
        try:
            grid = grid_of_rows(_rows(cells, merges), check, least, header)
        except NoTableError as refusal:
            refusals.append(refusal)
            continue
        if sheet is None and len(sheets) > 1 and _others_are_filled(book, sheets, name):
            grid.notes.append(
                tr("Read the sheet {name}, one of {count}.", name=quoted(name), count=len(sheets))
            )
        grid.sheet, grid.sheets = name, sheets
        return grid
    raise refusals[0] if refusals else refused("The workbook has no sheets.")


def _others_are_filled(book: Any, sheets: list[str], name: str) -> bool:
    with refusing_damage(_UNREADABLE):
        others = (other for other in sheets if other != name)
        return any(
            book.get_sheet_by_name(other, load_merged_cells=False).height for other in others
        )


def _rows(sheet: Any, merges: list[_Merge]) -> Iterator[Row]:
    """Yield a sheet's rows. A cell that is merged downwards stands in each of its rows."""
    if sheet.start is None:
        return
    _, first_column = sheet.start
    starting = defaultdict(list)
    for merge in merges:
        if 0 <= merge.column - first_column < sheet.width:
            starting[merge.top].append(merge)
    running: dict[_Merge, str] = {}
    with refusing_damage(_UNREADABLE):
        for row, values in enumerate(sheet.iter_rows()):
            cells = [_text(value) for value in values]
            running = {merge: text for merge, text in running.items() if merge.bottom >= row}
            for merge, text in running.items():
                cells[merge.column - first_column] = text
            for merge in starting.get(row, ()):
                running[merge] = cells[merge.column - first_column]
            yield row + 1, cells


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value).replace("\0", "")


def _check_unpacked(data: bytes) -> list[list[_Merge]] | None:
    """Refuse an archive that is too large to read, and return an ods file's merged cells by sheet.

    Calamine allocates a sheet's whole rectangle, so one far cell could exhaust the memory. It also
    does not know the merged cells of an ods file.
    """
    with opened_zip(data) as archive:
        names = archive.namelist()
        if "xl/workbook.bin" in names:
            raise refused("An xlsb workbook cannot be read. Save it as xlsx.")
        if _ODS_MANIFEST in names and b":encryption-data" in archive.read(_ODS_MANIFEST):
            raise refused(_LOCKED)
        if not any(name.lower().endswith(("workbook.xml", "content.xml")) for name in names):
            raise refused("This is a zip archive, and no workbook. Unpack it first.")
        for name in names:
            if name != "content.xml" and name.lower().endswith(".xml"):
                _check_xlsx(archive.read(name))
        return _scan_ods(archive.read("content.xml")) if "content.xml" in names else None


def _check_xlsx(xml: bytes) -> None:
    rows = columns = 0
    for start in range(0, len(xml), 500_000):
        if cells := _XLSX_FILLED_CELL.findall(xml, start, start + 501_000):
            letters, numbers = zip(*cells, strict=True)
            last = max(set(letters), key=lambda name: (len(name), name.upper())).upper()
            columns = max(columns, sum((c - 64) * 26**place for place, c in enumerate(last[::-1])))
            rows = max(rows, *map(int, numbers))
            check_shape(rows, columns)


def _scan_ods(xml: bytes) -> list[list[_Merge]]:
    """Check each sheet's size, and give its merged cells."""
    merges: list[list[_Merge]] = []
    row = column = widest = 0
    for tag in _ODS_TAG.finditer(xml):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            row = widest = 0
            merges.append([])
        elif tag[1] == b"table-row":
            row += repeats
            column = 0
        else:
            if spanned := _ODS_ROWS_SPANNED.search(tag[2]):
                merges[-1].append(_Merge(row - 1, row - 2 + int(spanned[1]), column))
            column += repeats
            if b"value" in tag[2]:
                widest = max(widest, column)
                check_shape(row, widest)
    return merges
