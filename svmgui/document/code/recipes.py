"""Python code, or a command, that trains the very model that a document shows."""

import math
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from svmgui.core.settings import DEFAULTS, Settings
from svmgui.document.code.ingredients import recipe_of
from svmgui.document.code.shells import posix_command, powershell_command
from svmgui.document.document import Document
from svmgui.formats.points_out import csv_text
from svmgui.formats.tables.cells.names import column_options, distinct_names
from svmgui.formats.tables.cells.numbers import is_number
from svmgui.runtime.arrays import Ints

SHELLS = {"shell": posix_command, "PowerShell": powershell_command}
USUAL_SHELL = "PowerShell" if sys.platform == "win32" else "shell"
_INFINITY = 'float("inf")'


class Source(NamedTuple):
    """The table that a document's points were read from."""

    path: Path | None  # None for pasted cells
    options: dict[str, Any]  # for `read_points`
    document: Document  # as it was read
    is_sample: bool = False


def as_python(document: Document, source: Source | None) -> str:
    """A script. It reads the table if the points are unchanged, and else lists them."""
    recipe = recipe_of(document)
    lines = [*recipe.comments, "import svmgui", ""]
    if path := _unchanged_file(document, source):
        assert source is not None
        reading = recipe.reading(source.options)
        options = "".join(f", {name}={value!r}" for name, value in reading.items())
        lines += [
            f"points = svmgui.read_points({str(path)!r}{options})",
            "X, y = points.X, points.labels",
        ]
    else:
        lines += [f"X = {recipe.X.tolist()!r}", f"y = {recipe.labels.tolist()!r}"]
    groups = ""
    if (subjects := _subjects(document)) is not None:
        lines.append(f"groups = {'points.groups' if path else subjects.tolist()}")
        groups = ", groups=groups"
    arguments = [
        f"    {name}={_INFINITY if value == math.inf else repr(value)},"
        for name, value in _stated(recipe.settings).items()
    ]
    return "\n".join([*lines, "svm = svmgui.SVM(", *arguments, f").fit(X, y{groups})", ""])


def as_command(document: Document, source: Source | None, shell: str = USUAL_SHELL) -> str:
    """For one of `SHELLS`. Points that are in no file come with it, as its input."""
    recipe = recipe_of(document)
    path = _unchanged_file(document, source)
    header = [*recipe.names, document.columns[-1]]
    options = recipe.reading(source.options if source and path else _options_for(header))
    cells = [*recipe.X.T, recipe.labels]
    if not path and (subjects := _subjects(document)) is not None:
        header, cells = distinct_names([*header, "subject"]), [*cells, subjects]
        options |= {"group": header[-1]}
    columns = options.get("features") or [options["x"], options["y"]]
    comments = "".join(f"{line}\n" for line in recipe.comments)
    words = ["svmgui", "train", str(path or "-"), "-o", "model.json"]
    for name, value in (options | _stated(recipe.settings)).items():
        flag = "-C" if name == "C" else "--" + name.replace("_", "-")
        if isinstance(value, bool):
            words.append(flag if value else flag.replace("--", "--no-"))
        elif name == "features":
            words += [f"{flag}={column}" for column in value]
        elif name == "log":
            words += [f"{flag}={columns[index]}" for index in value]
        elif name == "min_recall":
            words.append("{}={}={!r}".format(flag, *value))
        elif isinstance(value, tuple):
            words.append("--scaling=" + ",".join(repr(number) for pair in value for number in pair))
        elif isinstance(value, Mapping):
            words += [f"{flag}={label}={weight!r}" for label, weight in value.items()]
        else:
            words.append(f"{flag}={value}")
    table = None if path else csv_text(header, cells)
    return comments + SHELLS[shell](words, table)


def _subjects(document: Document) -> Ints | None:
    return document.training.data.subjects if document.training else None


def _options_for(header: list[str]) -> dict[str, Any]:
    """For a table of the features and then the label."""
    label = len(header) - 1
    options = column_options(header, range(label), label)
    return options | {"header": True} if any(map(is_number, header)) else options


def _unchanged_file(document: Document, source: Source | None) -> Path | None:
    if source is None or source.is_sample:
        return None
    read = source.document  # other axes move the points, but leave the rows as they are
    if not (document.rows is read.rows and document.labels is read.labels) or document.test.any():
        return None
    names = [info.name for info in document.classes]
    return source.path if names == [info.name for info in source.document.classes] else None


def _stated(settings: Settings) -> dict[str, Any]:
    """The main choices, and any other that is not the default. None that has no effect."""
    main = {"kernel", "strategy", "C", "formula"}
    return {
        name: value
        for name, value in settings.as_dict().items()
        if (name in main or value != getattr(DEFAULTS, name)) and name not in settings.idle
    }
