"""Points to start from: the bundled samples, and seeded generators."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.settings import Settings
from svmgui.document.document import Document, document_of
from svmgui.runtime.arrays import Floats, Ints
from svmgui.tables import read_points

PATTERNS = ("blobs", "moons", "rings", "spirals", "checkerboard")
_GOLDEN_ANGLE = 2.39996


class Sample(NamedTuple):
    """An entry of the samples' index."""

    name: str
    title: str
    caption: str
    settings: dict[str, Any]  # those that make its point
    credit: str

    @property
    def path(self) -> Path:
        """The path of the sample's table."""
        return bundled("samples") / f"{self.name}.csv"

    @property
    def features(self) -> str | None:
        """The `features` for `read_points`: "all" if the sample makes its own axes."""
        return None if self.settings.get("axes", "columns") == "columns" else "all"


def bundled(folder: str) -> Path:
    """Return a folder that is inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


@cache
def samples() -> dict[str, Sample]:
    """Return the samples by name, in the gallery's order."""
    index = json.loads((bundled("samples") / "index.json").read_bytes())
    return {entry["name"]: Sample(**entry) for entry in index}


def sample_named(source: str) -> Sample | None:
    """Return the sample with this name, unless a file has the same name."""
    return None if Path(source).is_file() else samples().get(source)


def sample_document(sample: Sample) -> Document:
    """Read a sample's points, under the settings that the sample is meant to show."""
    points = read_points(sample.path, encoding="utf-8", features=sample.features)
    return document_of(points, Settings(**sample.settings))


def generate(pattern: str, size: int, classes: int, noise: float, seed: int) -> tuple[Floats, Ints]:
    """Make `size` points, shared evenly among the classes. `noise` is a standard deviation."""
    random = np.random.default_rng(seed)
    labels = np.arange(size) * classes // size
    along = random.random(size)
    turn = 2 * np.pi * labels / classes
    match pattern:
        case "blobs":  # on a circle, or when there are many, spread like a sunflower's seeds
            few = classes <= 6
            radius = 1.7 if few else 2.7 * np.sqrt((labels + 0.5) / classes)
            points = radius * np.exp(1j * (0.75 * np.pi - turn if few else _GOLDEN_ANGLE * labels))
        case "moons":
            flip = 1 - 2 * (labels % 2)
            radius = 5 / (classes + 1)
            centre = labels - (classes - 1) / 2 - 0.25j * flip
            points = radius * (centre + np.exp(1j * np.pi * along * flip))
        case "rings":
            points = 2.5 * (labels + 0.5) / (classes - 0.5) * np.exp(2j * np.pi * along)
        case "spirals":
            reach = np.sqrt(0.015 + along)
            points = 2.6 * reach * np.exp(1j * (turn + 6 * np.pi * reach / classes))
        case "checkerboard":
            side = classes * -(-4 // classes)
            row = random.integers(side, size=size)
            column = (labels - row) % classes + classes * random.integers(
                side // classes, size=size
            )
            points = 5 / side * (column + along + 1j * (row + random.random(size))) - 2.5 - 2.5j
        case _:
            raise NotImplementedError(f"no pattern {pattern!r}")
    return np.column_stack([points.real, points.imag]) + random.normal(0, noise, (size, 2)), labels
