"""LIBSVM's sparse lines: a label, and then index:value pairs."""

import re
from collections import defaultdict

from svmgui.runtime.language import refused, tr
from svmgui.tables.grid import MAX_COLUMNS, Check, Grid, Role, check_rows, check_shape
from svmgui.tables.readers.layout import COMMENT_MARKS
from svmgui.tables.readers.splitting import Splitter, chunks, first_lines
from svmgui.tables.words import quoted

_LIBSVM_LINE = re.compile(r"([^\s:]+)?((?:(?:^|\s+)(?:\d+|qid):[^\s:,;]+)*)")


def is_libsvm(text: str) -> bool:
    """Whether most of the first lines are a label and index:value pairs."""
    lines = [line.partition("#")[0].strip() for line in first_lines(text)[:20]]
    matches = [match for line in lines if (match := _LIBSVM_LINE.fullmatch(line))]
    return 2 * len(matches) > len(lines) and any(match[2] for match in matches)


def read_libsvm(text: str, check: Check) -> Grid:
    """Read the features, each named by its index, and then the label. An omitted value is 0."""
    features: dict[int, list[str]] = defaultdict(list)
    labels: list[str] = []
    kept: list[int] = []  # Line numbers.
    faults = {}

    def put(line: int, index: str, values: list[str]) -> None:
        if len(index) > 9 or int(index) >= MAX_COLUMNS:
            raise refused(
                "Line {line}: the index {index} is too high; the limit is {limit:,}.",
                line=line,
                index=quoted(index),
                limit=MAX_COLUMNS,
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
                faults[number] = tr(
                    "{text} is not a label and index:value pairs", text=quoted(line)
                )
            labels.append((match and match[1]) or "")
            kept.append(number)
    used = set(features)
    first = 0 if 0 in used else 1
    indices = range(first, max(first + 1, *features, 0) + 1)
    check_shape(len(labels), len(indices))
    columns = [features[index] + ["0"] * (len(labels) - len(features[index])) for index in indices]
    grid = Grid([""] * (len(columns) + 1), faults=faults, label=len(columns), omits_zeros=True)
    grid.stand_ins = dict(enumerate([*(f"index {index}" for index in indices), "label"]))
    if len(used) > 1:
        grid.roles = {index - first: Role.IGNORED for index in indices if index not in used}
    grid.add_columns(kept, [*columns, labels])
    return grid
