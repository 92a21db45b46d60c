"""A command's DATA, read as its flags say."""

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from svmgui.cli.output import note
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.settings import Settings
from svmgui.document import samples as bundled
from svmgui.document.document import Document, FitRequest, document_of
from svmgui.document.project import Project, parse_stored
from svmgui.formats.atomic import read_bytes
from svmgui.formats.tables import read_points
from svmgui.runtime.errors import SvmguiError


def content_of(data: str) -> bytes:
    """Of DATA. It is read just once, since it may be a pipe."""
    sample = bundled.sample_named(data)
    return read_bytes(sample.path if sample else data)


def stored_in(content: bytes, arguments: Namespace) -> Project | None:
    """DATA, if it is a project or a model and not a table."""
    project = parse_stored(content)
    options = ("x", "y", "label", "encoding", "sheet")
    if project and (given := [name for name in options if getattr(arguments, name, None)]):
        raise SvmguiError(f"--{given[0]} is for a table, and {arguments.data} is not one.")
    return project


def read_data(arguments: Namespace, given: dict[str, Any]) -> Project:
    content, sample = content_of(arguments.data), bundled.sample_named(arguments.data)
    project = stored_in(content, arguments)
    if project and project.document.model:
        if given:
            raise SvmguiError("A model is already trained, so it takes no settings.")
        return project
    if project is None:
        columns = (arguments.x, arguments.y, arguments.label, arguments.encoding)
        table = read_points(content, *columns, sheet=arguments.sheet)
        note([] if sample else table.notes)
        project = Project(document_of(table, Settings(**sample.settings if sample else {})))
    document = project.document
    if isinstance(weights := given.get("class_weight"), Mapping):
        given = given | {
            "class_weight": {
                _class_named(document, name): weight for name, weight in weights.items()
            }
        }
    return project._replace(document=document.with_settings(**given))


def _class_named(document: Document, name: str) -> str:
    if (index := document.index_of(name)) is None:
        raise SvmguiError(f"--class-weight names {name!r}, which is not one of the classes.")
    return document.classes[index].name


def training_of(document: Document) -> FitRequest:
    if document.model:
        raise SvmguiError("This is a model, and training needs a table of points.")
    if document.training is None:
        raise SvmguiError("Training needs points of at least two classes, and there are fewer.")
    return document.training


def training_for_folds(arguments: Namespace, given: dict[str, Any]) -> tuple[Dataset, Settings]:
    training = training_of(read_data(arguments, given).document)
    return training.data, for_folds(arguments, training.settings)


def for_folds(arguments: Namespace, settings: Settings) -> Settings:
    """Each fold estimates its own scaling, unless the user has fixed it."""
    fixed = isinstance(arguments.standardize, tuple) or not settings.standardize
    return settings if fixed else replace(settings, standardize=True)
