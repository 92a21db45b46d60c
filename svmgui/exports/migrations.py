"""What earlier releases stored, brought up to date. Readers see only the present version.

A new setting needs nothing here: a file that lacks it gets its default. Any other change to a
format needs a new version, a step from the one before, and a sample in `tests/stored/`.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from svmgui.core.model import Model

VERSIONS = {"model": 2, "project": 3}

Fields = dict[str, Any]


def _model_1_to_2(fields: Fields) -> Fields:
    return fields | {"plane": None, "shift": 0.0, "ranges": None}


def _project_1_to_2(fields: Fields) -> Fields:
    fields = fields | {"positive": "sorted"}
    return fields | dict.fromkeys(["plane", "features", "lines", "cells", "unlabelled"])


def _project_2_to_3(fields: Fields) -> Fields:
    return fields | {"handout": False}


# For each kind of file and each version, the step to the next version.
_STEPS: dict[tuple[str, int], Callable[[Fields], Fields]] = {
    ("model", 1): _model_1_to_2,
    ("project", 1): _project_1_to_2,
    ("project", 2): _project_2_to_3,
}


def upgraded(kind: str, fields: Fields) -> Fields:
    """The fields of a "model" or a "project" of any earlier version, as they are today."""
    for version in range(fields["version"], VERSIONS[kind]):
        fields = _STEPS[kind, version](fields)
    return fields


def model_from_first_pickles(model: Model) -> Model:
    """Release 0.1 pickled the `Model` itself, with cached values whose meaning has changed."""
    return replace(model, settings=replace(model.settings))
