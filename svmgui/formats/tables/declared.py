"""Formats that say what their columns are: ARFF and KEEL, and LIBSVM's sparse lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from svmgui.core.errors import SvmguiError
from svmgui.formats.tables.delimited import Splitter, chunks, fill, find_splitter
from svmgui.formats.tables.grid import MAX_COLUMNS, Check, Grid, Row, check_rows, check_shape
from svmgui.formats.tables.layout import COMMENT_MARKS, Layout
from svmgui.formats.tables.words import is_label_name, quoted

_WORD = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s,{}]+"""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_WORD})\s*(.*)")
_SPARSE_PAIR = re.compile(rf"(\d{{1,9}})\s+({_WORD})")
_LIBSVM_LINE = re.compile(r"([^\s:]+)?((?:(?:^|\s+)(?:\d+|qid):[^\s:,;]+)*)")


def _first_lines(text: str) -> list[str]:
    lines = map(str.strip, text[:100_000].split("\n")[:-1])
    return list(islice((line for line in lines if line and not line.startswith(COMMENT_MARKS)), 20))


def is_arff(text: str) -> bool:
    return any(line.lower().startswith(("@relation", "@attribute")) for line in _first_lines(text))


def is_libsvm(text: str) -> bool:
    lines = [line.partition("#")[0].strip() for line in _first_lines(text)]
    matches = [match for line in lines if (match := _LIBSVM_LINE.fullmatch(line))]
    return 2 * len(matches) > len(lines) and any(match[2] for match in matches)


def _numbered_lines(text: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    for lines, chunk in chunks(text, first_line):
        yield from zip(lines, map(str.strip, chunk.split("\n")), strict=False)


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word.startswith(("'", '"')) else word


def read_arff(text: str, check: Check) -> Grid:
    names: list[str] = []
    first_values: dict[int, str] = {}  # Of nominal attributes.
    output = None
    for number, line in _numbered_lines(text):
        if attribute := _ATTRIBUTE.match(line):
            if nominal := re.match(rf"\{{\s*({_WORD})", attribute[2]):
                first_values[len(names)] = _unquoted(nominal[1])
            names.append(_unquoted(attribute[1]))
        elif declared := re.match(rf"(?i)@outputs?\s+({_WORD})", line):
            output = _unquoted(declared[1])
        elif line.lower().startswith("@data") and names:
            first_line = number + 1
            break
    else:
        raise SvmguiError("The ARFF header needs @attribute lines and then a @data line.")
    grid = Grid(names, ignored=set(first_values))
    if output in names:
        grid.label = names.index(output)
    elif not any(map(is_label_name, names)):
        grid.label = max(first_values, default=None)
    data = ((n, line) for n, line in _numbered_lines(text, first_line) if line and line[0] != "%")
    if re.search(r"\n *\{", text):
        omitted = [first_values.get(index, "0") for index in range(len(names))]
        grid.add_rows((_sparse_row(number, line, omitted) for number, line in data), check)
    else:
        splitter = find_splitter(text, first_line, ",\t ")
        quote = "'" if "'" in text and (",'" in text or '"' not in text) else '"'
        fill(
            Layout(grid, first_line, False),
            text,
            replace(splitter, quote=quote, escape="\\"),
            check,
        )
    return grid


def _sparse_row(number: int, line: str, omitted: list[str]) -> Row:
    if not line.startswith("{"):
        return number, [_unquoted(word) for word in re.findall(_WORD, line)]
    cells = omitted.copy()
    for index, value in _SPARSE_PAIR.findall(line):
        if int(index) >= len(cells):
            raise SvmguiError(f"Line {number}: there is no attribute number {index}.")
        cells[int(index)] = _unquoted(value)
    return number, cells


def read_libsvm(text: str, check: Check) -> Grid:
    """The features in order, and then the label. An omitted value is 0."""
    features: dict[int, list[str]] = defaultdict(list)
    labels: list[str] = []
    kept: list[int] = []  # Line numbers.
    faults = {}

    def put(line: int, index: str, values: list[str]) -> None:
        if len(index) > 9 or int(index) >= MAX_COLUMNS:
            raise SvmguiError(
                f"Line {line}: the index {quoted(index)} is too high; the limit is {MAX_COLUMNS:,}."
            )
        check_shape(len(labels), int(index))
        column = features[int(index)]
        column[len(labels) :] = ["0"] * (len(labels) - len(column)) + values

    for lines, chunk in chunks(text):
        check()
        check_rows(len(labels))
        dense = Splitter(" ").columns(chunk.replace(":", " "), 5, set())
        if dense and set(dense[1]) == {"1"} and set(dense[3]) == {"2"}:
            put(lines[0], "1", list(dense[2]))
            put(lines[0], "2", list(dense[4]))
            labels += dense[0]
            kept += lines
            continue
        for number, line in zip(lines, chunk.split("\n"), strict=False):
            line = line.partition("#")[0].strip()
            if not line or line.startswith(COMMENT_MARKS):
                continue
            if match := _LIBSVM_LINE.fullmatch(line):
                for index, value in re.findall(r"(\d+):(\S+)", match[2]):
                    put(number, index, [value])
            else:
                faults[number] = f"{quoted(line)} is not a label and index:value pairs"
            labels.append((match and match[1]) or "")
            kept.append(number)
    first = 0 if 0 in features else 1
    indices = range(first, max(first + 1, *features, 0) + 1)
    check_shape(len(labels), len(indices))
    columns = [features[index] + ["0"] * (len(labels) - len(features[index])) for index in indices]
    grid = Grid([""] * (len(columns) + 1), faults=faults, label=len(columns))
    grid.add_columns(kept, [*columns, labels])
    return grid
