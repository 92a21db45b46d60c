"""A command's DATA, read as its flags say."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from svmgui.cli.arguments import flag, flag_of
from svmgui.cli.output import note
from svmgui.core.columns import Columns
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.pipeline import scale_gamma
from svmgui.core.plane import pair_plane
from svmgui.core.settings import AUTO, SETTINGS, Settings, axes_for
from svmgui.core.strategies import STRATEGIES
from svmgui.document import samples as bundled
from svmgui.document.document import Document, FitRequest, read_document
from svmgui.document.look import COMPARED_IDS, subject_for
from svmgui.document.project import Project, parse_stored, project_text
from svmgui.document.rows import why_no_points
from svmgui.features import named_project
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import read_bytes
from svmgui.tables import ColumnChoice, Points, Table, read_columns, read_table
from svmgui.tables.choice import usable_columns
from svmgui.tables.matching import columns_lacking, columns_like, numbers_needed
from svmgui.tables.points import points_of
from svmgui.tables.words import find_column, find_name, has_own_names, listed

_OF_THE_PLANE = ("axes", "log")
_OF_A_TABLE = ("x", "y", "label", "encoding", "sheet", "header")

by_flag = flag(
    "--by",
    choices=COMPARED_IDS,
    help="what to compare (default: strategy, or kernel for two classes)",
)


def content_of(data: str) -> bytes:
    """Return the bytes of a file, a sample or a lesson. Call this just once: DATA may be a pipe."""
    if sample := bundled.sample_named(data):
        return read_bytes(sample.path)
    if named := named_project(data):
        return project_text(named.project()).encode()
    return read_bytes(data)


def stored_in(content: bytes, arguments: Namespace) -> Project | None:
    """Parse DATA if it is a project or a model, and return None if it is a table."""
    project = parse_stored(content)
    given = [name for name in _OF_A_TABLE if getattr(arguments, name, None) is not None]
    if project and given:
        raise SvmguiError(f"--{given[0]} is for a table, and {arguments.data} is not one.")
    return project


def read_data(arguments: Namespace, given: dict[str, Any]) -> Project:
    """Read DATA under the `given` settings."""
    content = content_of(arguments.data)
    project = stored_in(content, arguments)
    is_stored = project is not None
    if project is None:
        project = Project(_table_document(content, arguments))
    elif project.document.model:
        if given or arguments.features:
            raise SvmguiError("A model is already trained, so it takes no settings.")
        return project
    elif arguments.axes or arguments.log or arguments.features:
        project = project._replace(document=_on_other_axes(project.document, arguments), box=None)
    if is_stored and arguments.group is not None:
        project = project._replace(document=_regrouped(project.document, arguments.group))
    changes = {name: value for name, value in given.items() if name not in _OF_THE_PLANE}
    _strategy_for(project.document.settings.axes, arguments, project.document.settings)
    project = project._replace(document=_with_settings(project.document, changes))
    note(_idle_flags(arguments, project))
    return project


def _regrouped(document: Document, wanted: str | Literal[False]) -> Document:
    """Make one of the other columns that a project's rows came with its group, or have none."""
    cells = document.own_cells
    name = None if wanted is False else cells.names[find_column(cells.names, wanted) or 0]
    return replace(document, cells=replace(cells, group_name=name))


def _idle_flags(arguments: Namespace, project: Project) -> Iterator[str]:
    """Yield a note for each setting's flag that will have no effect."""
    settings, compared = project.document.settings, None
    if getattr(arguments, "view", None) == "compare":
        compared = subject_for(settings, project.document.class_count, None)
    compared = getattr(arguments, "by", None) or compared
    given = [name for name in SETTINGS if getattr(arguments, name, None) is not None]
    for name in given:
        cause = settings.idle.get(name)
        if name == compared:
            yield f"{flag_of(name)} has no effect, since that setting is compared."
        elif cause and cause != compared:
            yield f"{flag_of(name)} has no effect with {flag_of(cause)} {getattr(settings, cause)}."
    if "probability" in given and not settings.probability and arguments.command != "train":
        yield "--no-probability has no effect, except in train."
    if isinstance(getattr(arguments, "standardize", None), tuple) and project.document.has_duels:
        yield "--scaling has no effect, since each duel scales its own plane."
    if "min_recall" in given and arguments.command == "points":
        yield "--min-recall has no effect on the points."


def _table_document(content: bytes, arguments: Namespace) -> Document:
    sample = bundled.sample_named(arguments.data)
    settings = Settings(**sample.settings if sample else {})
    features = "all" if arguments.features == ["all"] else arguments.features
    if arguments.x or arguments.y:
        if features:
            raise SvmguiError("--features takes the place of --x and --y: give one or the other.")
        settings = replace(settings, axes="columns")
    options = {name: getattr(arguments, name) for name in (*_OF_A_TABLE, "group")}
    is_whole = not (sample or arguments.command == "points" or arguments.x or arguments.y)
    if is_whole and (features or arguments.axes != "columns"):
        form = {name: options[name] for name in ("encoding", "sheet", "header")}
        table = read_table(content, fewest_numbers=0, **form).grouped_by(arguments.group)
        columns = usable_columns(table, None if features == "all" else features, arguments.label)
    else:
        if not (features or arguments.x or arguments.y):
            features = None if (arguments.axes or settings.axes) == "columns" else "all"
        table, columns = read_columns(content, features=features, **options)
    points = points_of(table, columns, keeps_gaps=is_whole)
    classes = len(np.unique(points.labels))
    changes = _axes_changes(arguments, settings, points.inputs, classes)
    log = tuple(_place_in(table, columns, points, name) for name in arguments.log or ())
    settings = replace(settings, log=log or settings.log, **changes)
    points, document = read_document(table, columns, settings, keeps_gaps=is_whole)
    note([] if sample else points.notes)
    return document.with_sorted_signs()


def _axes_changes(
    arguments: Namespace, own: Settings, inputs: Columns, classes: int
) -> dict[str, Any]:
    """Return the changes to the data's `own` settings that give the axes which the flags mean."""
    wanted = arguments.axes or own.axes
    if arguments.axes == "columns" and inputs.width != 2:
        raise SvmguiError(
            f"--axes columns needs two columns, and there are {inputs.width}: name them with "
            "--features."
        )
    if wanted == "columns" and not arguments.axes:
        wanted = AUTO
    strategy = _strategy_for(wanted, arguments, own)
    axes = axes_for(wanted, inputs, classes, strategy)
    return {"axes": axes, "strategy": strategy} if axes == "duels" else {"axes": axes}


def _strategy_for(axes: str, arguments: Namespace, own: Settings) -> str:
    """Return the strategy of the flags or else of the data. Refuse one that the axes rule out."""
    strategy = getattr(arguments, "strategy", None) or own.strategy
    if axes == "duels" and not STRATEGIES[strategy].is_pairwise:
        raise SvmguiError(
            f"The strategy {strategy} needs all the classes on one plane, but each duel is to "
            "have its own. Pass --axes learned, or --strategy vote, eliminate or dag."
        )
    return strategy


def _place_in(table: Table, columns: ColumnChoice, points: Points, wanted: str) -> int:
    """Return a column's place among the features. A number counts the table's columns."""
    *names, _ = points.columns
    if (place := find_name(names, wanted)) is not None:
        return place
    if (column := find_column(table.names, wanted)) not in columns.features:
        raise SvmguiError(f"--log names {wanted!r}, but the columns in use are {listed(names)}.")
    return columns.features.index(column)


def _on_other_axes(document: Document, arguments: Namespace) -> Document:
    """Apply --features, --axes and --log to a project, where numbers count its features."""
    names = document.feature_names
    kept = list(range(len(names)))
    if arguments.features and arguments.features != ["all"]:
        kept = [find_column(names, name) or 0 for name in arguments.features]
        if len(set(kept)) < len(kept):
            raise SvmguiError("--features names a column twice.")
    kept_names = tuple(names[column] for column in kept)
    logged = [find_column(names, name) for name in arguments.log or ()]
    if not set(logged) <= set(kept):
        raise SvmguiError(f"--log must name columns in use, which are {listed(kept_names)}.")
    if not logged and document.plane:
        logged = list(document.inputs.log)
    log = tuple(place for place, column in enumerate(kept) if column in logged)
    inputs = document.inputs.take(kept)
    changes = _axes_changes(arguments, document.settings, inputs, document.class_count)
    names_only = pair_plane(changes["axes"], inputs, (0, 0))
    document = replace(document, features=document.rows[:, kept], plane=names_only)
    return document.with_axes(log=log, **changes)


def _with_settings(document: Document, changes: dict[str, Any]) -> Document:
    if isinstance(weights := changes.get("class_weight"), Mapping):
        changes["class_weight"] = {
            _class_named(document, name, "--class-weight"): weight
            for name, weight in weights.items()
        }
    if "min_recall" in changes:
        name, share = changes["min_recall"]
        changes["min_recall"] = _class_named(document, name, "--min-recall"), share
        if (classes := document.class_count) != 2:
            raise SvmguiError(f"--min-recall needs two classes, and there are {classes}.")
    if changes.get("gamma") != "scale":
        return document.with_settings(**changes)
    del changes["gamma"]
    document = document.with_settings(**changes)
    training = training_of(document)
    return document.with_settings(gamma=scale_gamma(training.data, training.settings))


def _class_named(document: Document, name: str, option: str) -> str:
    if (index := document.index_of(name)) is None:
        known = listed(document.class_names)
        raise SvmguiError(f"{option} names {name!r}, which is not one of the classes: {known}.")
    return document.classes[index].name


def with_test_file(document: Document, arguments: Namespace) -> Document:
    """Put the rows of --test in the place of any test rows. The plane and the scaling stay."""
    content = content_of(arguments.test)
    names, label = document.feature_names, document.columns[-1]
    try:
        table = read_table(
            content,
            encoding=arguments.encoding,
            header=arguments.header,
            expected=names,
            fewest_numbers=numbers_needed(document.plane),
        )
        goes_by_name = len(names) != 2 or has_own_names(names)
        if goes_by_name and (lacking := columns_lacking(table, names)):
            raise SvmguiError(f"It lacks {listed(lacking)}, and has {listed(table.names)}.")
        points = points_of(table, columns_like(table, [*names, label]), document.plane)
        document = document.removed(np.flatnonzero(document.test)).with_test_points(points)
    except SvmguiError as error:
        raise SvmguiError(f"{arguments.test}: {error}") from None
    note(f"{arguments.test}: {line}" for line in points.notes)
    return document


def check_has_points(document: Document) -> None:
    """Refuse a model that has no points to give."""
    if reason := why_no_points(document):
        raise SvmguiError(reason)


def training_of(document: Document) -> FitRequest:
    """Return what a model is to learn from, or refuse a document that has nothing to train on."""
    if document.model:
        raise SvmguiError("This is a model, and training needs a table of points.")
    if document.training is None:
        raise SvmguiError("Training needs points of at least two classes, and there are fewer.")
    return document.training


def training_for_folds(arguments: Namespace, given: dict[str, Any]) -> tuple[Dataset, Settings]:
    """Read DATA, and return its training set and settings for cross-validation."""
    training = training_of(read_data(arguments, given).document)
    return training.data, training.settings
