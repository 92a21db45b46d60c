"""Sheets of xlsx, xls and ods workbooks as cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from svmgui.core.errors import SvmguiError
from svmgui.formats.atomic import check_size
from svmgui.formats.tables.grid import Check, Grid, Row, check_rows, check_shape
from svmgui.formats.tables.layout import find_layout, top_rows
from svmgui.formats.tables.words import listed, quoted

_XLSX_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>/]*>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(
    data: bytes, sheet: str | int | None, check: Check
) -> tuple[Grid, str, list[str]]:
    """The named sheet, or the first one that holds a table; its name; and all the names."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(b"PK"):
        with _refusing_damage():
            _check_unpacked(data)
    check()
    with _refusing_damage():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    found = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    sheets = [entry.name for entry in found]
    hidden = {entry.name for entry in found if entry.visible != SheetVisibleEnum.Visible}
    candidates = sorted(sheets, key=hidden.__contains__)
    if sheet is not None:
        numbered = {str(number): name for number, name in enumerate(sheets, 1)}
        candidates = [name for name in sheets if name == sheet] or [numbered.get(str(sheet), "")]
        if not candidates[0]:
            raise SvmguiError(f"There is no sheet {quoted(str(sheet))}, only {listed(sheets)}.")
    refusals = []
    for name in candidates:
        check()
        with _refusing_damage():
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = _rows(cells)
        top = top_rows(rows)
        try:
            layout = find_layout(top, "")
        except SvmguiError as refusal:
            refusals.append(refusal)
            continue
        check_rows(cells.height)
        body = (row for row in chain(top, rows) if row[0] >= layout.first_line)
        layout.grid.add_rows((row for row in body if not layout.is_comment(row[1])), check)
        if sheet is None and len(sheets) > 1 and _others_are_filled(book, sheets, name):
            layout.grid.notes.append(f"Read the sheet {quoted(name)}, one of {len(sheets)}.")
        return layout.grid, name, sheets
    raise refusals[0] if refusals else SvmguiError("The workbook has no sheets.")


def _others_are_filled(book: Any, sheets: list[str], name: str) -> bool:
    with _refusing_damage():
        others = (other for other in sheets if other != name)
        return any(
            book.get_sheet_by_name(other, load_merged_cells=False).height for other in others
        )


def _rows(sheet: Any) -> Iterator[Row]:
    if sheet.start is None:
        return
    with _refusing_damage():
        for line, values in enumerate(sheet.iter_rows(), 1):
            yield line, [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value).replace("\0", "")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (SvmguiError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        cause = " ".join(str(error).split())[:100]
        raise SvmguiError(f"This is not a readable xlsx, xls or ods workbook: {cause}.") from error


def _check_unpacked(data: bytes) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far cell could exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(entry.file_size for entry in archive.infolist()), "The unpacked workbook")
        if "xl/workbook.bin" in archive.namelist():
            raise SvmguiError("An xlsb workbook cannot be read. Save it as xlsx.")
        for name in archive.namelist():
            if name == "content.xml":
                _check_ods(archive.read(name))
            elif name.lower().endswith(".xml"):
                _check_xlsx(archive.read(name))


def _check_xlsx(xml: bytes) -> None:
    rows = columns = 0
    for start in range(0, len(xml), 500_000):
        if cells := _XLSX_FILLED_CELL.findall(xml, start, start + 501_000):
            letters, numbers = zip(*cells, strict=True)
            last = max(set(letters), key=lambda name: (len(name), name.upper())).upper()
            columns = max(columns, sum((c - 64) * 26**place for place, c in enumerate(last[::-1])))
            rows = max(rows, *map(int, numbers))
            check_shape(rows, columns)


def _check_ods(xml: bytes) -> None:
    row = column = widest = 0
    for tag in _ODS_TAG.finditer(xml):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            row = widest = 0
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in tag[2]:
                widest = max(widest, column)
                check_shape(row, widest)
