"""A screen's fields, other than its document's: the look, the box, the probe and the panels."""

import math
from collections.abc import Callable
from typing import Any

from svmgui.analysis.evaluation.comparison import SUBJECTS
from svmgui.document.document import Document
from svmgui.document.look import LARGEST_FACTOR, LAYERS, VIEWS, Look, OwnLine
from svmgui.document.screen import CHART_IDS, SOURCE_IDS, TAB_IDS, TOPIC_IDS, Panels
from svmgui.document.stored.checks import Fields, is_index, require
from svmgui.formats.stored import array_field
from svmgui.runtime.language import tr

_PANEL_CHECKS: dict[str, Callable[[Any], bool]] = {  # one for each field of Panels
    "tab": lambda value: value in TAB_IDS,
    "topic": lambda value: value in TOPIC_IDS,
    "chart": lambda value: value in CHART_IDS,
    "source": lambda value: value in (None, *SOURCE_IDS),
    "compared": lambda value: value in (None, *SUBJECTS),
    "frame": lambda value: value is None or is_index(value, 2**31),
    "risen": lambda value: type(value) in (int, float) and 0 <= value <= 1,
    "spread": lambda value: type(value) is bool,
    "shown": lambda value: type(value) is bool,
}


def screen_fields(
    look: Look | None,
    box: tuple[float, ...] | None,
    probe: tuple[float, float] | None,
    panels: Panels | None,
) -> Fields:
    """Of a project or of a step."""
    return {
        "look": look and look._asdict() | {"line": look.line and look.line._asdict()},
        "box": box,
        "probe": probe,
        "panels": panels and panels._asdict(),
    }


def read_look(fields: Fields, document: Document) -> Look | None:
    """A field that a file lacks has its default, so that a new layer needs no migration."""
    if (entry := fields["look"]) is None:
        return None
    require(isinstance(entry, dict), tr("the view is malformed"))
    look = Look(**{name: entry[name] for name in Look._fields if name in entry})
    require(look.view in tuple(VIEWS), tr("there is no view {view!r}", view=look.view))
    require(
        all(type(getattr(look, name)) is bool for name in (*LAYERS, "hidden", "numbered")),
        tr("a layer is neither true nor false"),
    )
    classes = len(document.classes)
    for index, end in ((look.focus, classes), (look.machine, classes**2)):
        require(index is None or is_index(index, end), tr("the view is malformed"))
    return look._replace(line=None if look.line is None else _own_line(entry["line"]))


def read_box(fields: Fields, document: Document) -> tuple[float, ...] | None:
    """The view's centre, width and height."""
    if fields["box"] is None:
        return None
    x, y, width, height = array_field(fields, "box", (4,), float).tolist()
    x_scale, y_scale = document.scaling.scale
    extent = max(width / x_scale, height / y_scale)
    require(min(width, height) > 0 and 0 < extent < math.inf, tr("the view has no extent"))
    return x, y, width, height


def read_probe(fields: Fields) -> tuple[float, float] | None:
    """Where it is pinned."""
    if fields.get("probe") is None:
        return None
    x, y = array_field(fields, "probe", (2,), float).tolist()
    return x, y


def read_panels(fields: Fields) -> Panels | None:
    """A field that a file lacks has its default."""
    if (entry := fields.get("panels")) is None:
        return None
    require(isinstance(entry, dict), tr("'panels' must be an object"))
    panels = Panels(**{name: entry[name] for name in Panels._fields if name in entry})
    for name, value in panels._asdict().items():
        require(
            _PANEL_CHECKS[name](value),
            tr("the panels' {name!r} cannot be {value!r}", name=name, value=value),
        )
    return panels


def _own_line(entry: Fields) -> OwnLine:
    first, second = (
        tuple(array_field(entry, end, (2,), float).tolist()) for end in ("first", "second")
    )
    line = OwnLine(first, second, entry["revealed"], float(array_field(entry, "factor", (), float)))
    in_range = 1 / LARGEST_FACTOR <= line.factor <= LARGEST_FACTOR
    require(
        first != second and type(line.revealed) is bool and in_range, tr("the line is malformed")
    )
    if entry.get("norm") is not None:
        line = line._replace(norm=float(array_field(entry, "norm", (), float)))
    require(line.norm is None or line.norm > 0, tr("the line is malformed"))
    return line
