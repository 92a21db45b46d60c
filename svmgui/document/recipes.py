"""Python code, or a command, that trains the very model that a document shows."""

import math
import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from subprocess import list2cmdline
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.settings import DEFAULTS, Settings
from svmgui.document.document import Document
from svmgui.exports.rows import csv_columns, csv_text
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.language import refused
from svmgui.tables.numbers import is_number
from svmgui.tables.words import column_options, distinct_names, is_missing

_PLAIN_WORD = re.compile(r"[a-z][a-z.]*|-[a-z]?|--[a-z][a-z0-9=-]*")  # PowerShell splits `-C=1.0`
_SINGLE_QUOTE = re.compile("['‘’‚‛]")  # to PowerShell these are all the same
_MANGLED = re.compile(r'"|\\$')  # in a word that PowerShell 5.1 hands to a program

_FIXED_PAIR = """\
# A fresh choice would not give the pair of columns on screen, so it is named here.
# The machines are the same. Probabilities and a min_recall threshold may differ a little.
"""
_STALE_PLANE = """\
# The axes on screen were made before the rows were edited. This makes them again from the
# rows as they are, so its model differs from the one on screen until that is done there too.
"""
_OTHER_SIGN = """\
# Here the class that sorts last is +1, so f, w and b have the opposite sign to the window's.
# The boundary and the predictions are the same.
"""
_RENAMED = """\
# Some text would be read as numbers or gaps, so its column's name stands before each value.
"""
USUAL_SHELL = "PowerShell" if sys.platform == "win32" else "shell"
_INFINITY = 'float("inf")'


class Source(NamedTuple):
    """The table that a document's points were read from."""

    path: Path | None  # None for pasted cells
    options: dict[str, Any]  # for `read_points`
    document: Document  # as it was read
    is_sample: bool = False


def as_python(document: Document, source: Source | None) -> str:
    """Write a script that reads the table if the points are unchanged, and otherwise lists them."""
    recipe = _recipe_of(document)
    lines = [f"{recipe.comments}import svmgui", ""]
    is_plain = not (recipe.inputs.text or np.isnan(recipe.X).any())  # as `read_points` needs
    path = _unchanged_file(document, source) if is_plain else None
    if source and path:
        reading = recipe.reading(source.options)
        options = "".join(f", {name}={value!r}" for name, value in reading.items())
        lines += [
            f"points = svmgui.read_points({str(path)!r}{options})",
            "X, y = points.X, points.labels",
        ]
    else:
        lines += [f"X = {recipe.listed_rows()!r}", f"y = {recipe.labels.tolist()!r}"]
    groups = ""
    if recipe.subjects is not None:
        lines.append(f"groups = {'points.groups' if path else recipe.subjects.tolist()}")
        groups = ", groups=groups"
    arguments = [
        f"    {name}={_INFINITY if value == math.inf else repr(value)},"
        for name, value in _stated(recipe.settings).items()
    ]
    return "\n".join([*lines, "svm = svmgui.SVM(", *arguments, f").fit(X, y{groups})", ""])


def as_command(document: Document, source: Source | None, shell: str = USUAL_SHELL) -> str:
    """Write a command for one of `SHELLS`. Points that are in no file come as its input."""
    recipe = _recipe_of(document)
    path = None if _RENAMED in recipe.comments else _unchanged_file(document, source)
    header = [*recipe.names, document.columns[-1]]
    options = recipe.reading(source.options if source and path else _options_for(header))
    cells = [*csv_columns(recipe.inputs, recipe.X), recipe.labels]
    if not path and recipe.subjects is not None:
        header, cells = distinct_names([*header, "subject"]), [*cells, recipe.subjects]
        options |= {"group": header[-1]}
    columns = options.get("features") or [options["x"], options["y"]]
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
    return recipe.comments + SHELLS[shell](words, table)


class _Recipe(NamedTuple):
    """What *Copy as Python* and *Copy as command* spell out."""

    X: Floats  # (n, d) training rows in the user's units
    labels: Labels
    subjects: Ints | None
    names: tuple[str, ...]  # of the d columns
    inputs: Columns
    settings: Settings  # `log` holds indices
    comments: str  # where the model will not be the very same

    def listed_rows(self) -> list[list[float | str | None]]:
        """Return the rows as lists of numbers and text, with None for a gap."""
        cells = np.array(csv_columns(self.inputs, self.X), object).T
        cells[np.isnan(self.X)] = None
        return list(cells.tolist())

    def reading(self, of_file: dict[str, Any]) -> dict[str, Any]:
        """Return the `read_points` options for these columns of a table read with `of_file`."""
        if self.settings.axes == "columns" and _FIXED_PAIR not in self.comments and "x" in of_file:
            return of_file
        features = of_file.get("features") or [of_file["x"], of_file["y"]]
        if features == "all" or len(features) != len(self.names):
            features = self.names
        others = {name: value for name, value in of_file.items() if name not in ("x", "y")}
        return others | {"features": list(features)}


def _recipe_of(document: Document) -> _Recipe:
    """Work out the rows and settings that train the document's model again."""
    if document.training is None:
        raise refused("There is nothing to copy: training needs points of two classes.")
    data, settings = document.training.data, document.training.settings
    labels, names, plane = data.classes[data.labels], document.feature_names, document.plane
    rows, comments = document.rows[document.training.rows], ""
    inputs = document.inputs
    if plane:
        settings = replace(settings, log=plane.inputs.log)
    if plane and not _has_fresh_plane(document):
        if plane.is_mixed:
            settings = replace(settings, standardize=bool(settings.standardize))
            comments = _STALE_PLANE
        else:
            log = tuple(axis for axis, is_log in enumerate(plane.log_axes) if is_log)
            settings = replace(settings, axes="columns", log=log)
            rows, names, comments = rows[:, plane.pair], plane.titles, _FIXED_PAIR
            inputs = inputs.take(plane.pair)
    if (readable := _readable_as_text(inputs, rows)) != inputs:
        comments += _RENAMED
    if document.with_sorted_signs() is not document:
        comments += _OTHER_SIGN
    return _Recipe(rows, labels, data.subjects, names, readable, settings, comments)


def _readable_as_text(inputs: Columns, rows: Floats) -> Columns:
    """Rename the values of a text column, such as 1, 2 and 3, that would not be read as text."""
    values = list(inputs.values)
    for column, own in inputs.text.items():
        cells = list(filter(None, inputs.cells(column, rows[:, column])))
        if 2 * sum(map(is_number, cells)) >= len(cells) or any(map(is_missing, own)):
            values[column] = tuple(f"{inputs.name(column)} {value}" for value in own)
    return replace(inputs, values=tuple(values))


def _has_fresh_plane(document: Document) -> bool:
    """Whether making the axes again from the rows gives the places that are on screen."""
    if document.has_gaps and not document.has_mixed_axes:
        return False
    return np.allclose(document.with_axes(rank=0).X, document.X, rtol=1e-9, atol=0, equal_nan=True)


def _options_for(header: list[str]) -> dict[str, Any]:
    """Return the options that read a table of the features and then the label."""
    label = len(header) - 1
    options = column_options(header, range(label), label)
    return options | {"header": True} if any(map(is_number, header)) else options


def _unchanged_file(document: Document, source: Source | None) -> Path | None:
    if source is None or source.is_sample:
        return None
    read = source.document  # other axes move the points, but leave the rows as they are
    if not (document.rows is read.rows and document.labels is read.labels) or document.test.any():
        return None
    return source.path if document.class_names == read.class_names else None


def _stated(settings: Settings) -> dict[str, Any]:
    """Return the main settings and any that is not the default, but none that has no effect."""
    main = {"kernel", "strategy", "C", "formula"}
    return {
        name: value
        for name, value in settings.as_dict().items()
        if (name in main or value != getattr(DEFAULTS, name)) and name not in settings.idle
    }


def _posix_command(words: list[str], lines: str | None) -> str:
    """Quote a command for sh, bash and zsh. `lines` are the command's input."""
    if lines is None:
        return shlex.join(words) + "\n"
    end = "END_OF_POINTS"
    while end in lines:  # or the shell would run the rest of them as commands
        end += "_"
    return f"{shlex.join(words)} <<'{end}'\n{lines}{end}\n"


def _powershell_command(words: list[str], lines: str | None) -> str:
    """Quote a command for Windows PowerShell 5.1 and PowerShell 7. `lines` are its input."""
    encoding = pipe = ""
    if lines is not None:
        pipe = _string(lines.removesuffix("\n")) + " | "  # the pipe ends the last line
        if not lines.isascii():  # 5.1 would send a question mark for each other letter
            encoding = "$OutputEncoding = [Text.UTF8Encoding]::new()\n"
    if not any(map(_MANGLED.search, words)):
        command = " ".join(word if _PLAIN_WORD.fullmatch(word) else _string(word) for word in words)
        return f"{encoding}{pipe}{command}\n"
    # Versions differ in how they escape such words, but all can pass on a finished command line.
    program, *arguments = words
    return (
        f"{encoding}& {{\n"
        "$PSNativeCommandArgumentPassing = 'Legacy'\n"
        f"$env:SVMGUI_ARGUMENTS = {_string(list2cmdline(arguments))}\n"
        f"{pipe}{program} --% %SVMGUI_ARGUMENTS%\n"
        "}\n"
    )


def _string(text: str) -> str:
    """Quote text for PowerShell. Unlike a here-string, this holds any line, and expands nothing."""
    return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", text) + "'"


SHELLS = {"shell": _posix_command, "PowerShell": _powershell_command}
