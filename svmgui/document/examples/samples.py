"""The bundled samples, and where bundled files live."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from svmgui.core.settings import Settings
from svmgui.document.document import Document
from svmgui.document.making import document_of
from svmgui.formats.tables import read_points


class Sample(NamedTuple):
    """An entry of the samples' index."""

    name: str
    title: str
    caption: str
    settings: dict[str, Any]  # those that make its point
    credit: str

    @property
    def path(self) -> Path:
        """Of its table."""
        return bundled("samples") / f"{self.name}.csv"

    @property
    def features(self) -> str | None:
        """For `read_points`: a sample that makes its own axes makes them from all its columns."""
        return None if self.settings.get("axes", "columns") == "columns" else "all"


def bundled(folder: str) -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[2]
    return package / folder if (package / folder).is_dir() else package.parent / folder


@cache
def samples() -> dict[str, Sample]:
    """By name, in the gallery's order."""
    index = json.loads((bundled("samples") / "index.json").read_bytes())
    return {entry["name"]: Sample(**entry) for entry in index}


def sample_named(source: str) -> Sample | None:
    """A file of the same name comes first."""
    return None if Path(source).is_file() else samples().get(source)


def sample_document(sample: Sample) -> Document:
    """Its points, with the settings that make its point."""
    points = read_points(sample.path, encoding="utf-8", features=sample.features)
    return document_of(points, Settings(**sample.settings))
