"""What each command does. Results go to standard output, and notes to standard error."""

import io
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from svmgui.analysis.comparison import COMPARABLE, contend, validated
from svmgui.analysis.tuning import empty_grid, search
from svmgui.analysis.validation import cross_validate
from svmgui.cli.arguments import TUNABLE, given_settings
from svmgui.cli.predict import predictions, rows_of_project
from svmgui.cli.progress import watched
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.settings import Settings
from svmgui.document import samples as bundled
from svmgui.document.document import Document, FitRequest
from svmgui.document.look import Look
from svmgui.document.making import document_of
from svmgui.document.points_files import points_csv
from svmgui.document.project import Project, parse_stored
from svmgui.formats.atomic import read_bytes, refuse_to_overwrite, write_atomically
from svmgui.formats.models.exports import export_model, refusal
from svmgui.formats.models.model_file import read_model
from svmgui.formats.tables import read_points, read_table
from svmgui.formats.tables.to_classify import rows_to_classify
from svmgui.runtime.compiled import compiling_elsewhere
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.native import cache

_QUICK_EFFORT = 0.6  # the report on a slower fit leaves out cross-validation


def window(arguments: Namespace) -> None:
    """Open the window, on DATA if there is any."""
    from svmgui.drawing.display import check_qt

    if arguments.data and not (
        Path(arguments.data).exists() or bundled.sample_named(arguments.data)
    ):
        raise SvmguiError(f"{arguments.data} is no file, sample or command. See `svmgui --help`.")
    check_qt(window=True)
    from svmgui.gui.launch import run

    run(arguments.data)


def train(arguments: Namespace) -> None:
    """Fit, print a report, and write the model if asked."""
    from svmgui.document.fit import fit_document

    document = _read(arguments, given_settings(arguments)).document
    training = _training(document)
    data, settings = training.data, training.settings
    if output := arguments.output:
        refuse_to_overwrite(output, arguments.data)
        if reason := refusal(settings, len(data.classes), Path(output).suffix):
            raise SvmguiError(reason)
    validated_score = None
    with watched() as watch:
        fit = fit_document(document, watch)
        fit = fit.calibrated(watch) if settings.probability and output else fit
        notes = export_model(fit.model, output) if output else []
        if fit.effort < _QUICK_EFFORT or len(data.X) < 5000:
            with suppress(SvmguiError):
                validated_score = cross_validate(data, _for_folds(arguments, settings), watch).score
    model = fit.model
    report = {
        "points": f"{len(data.X):,} in {len(data.classes)} classes",
        "machines": f"{len(model.machines.bias)}"
        + ("" if model.converged else " (did not converge)"),
        "support vectors": f"{len(model.support):,}"
        if settings.loss_info.has_support_vectors
        else None,
        "training accuracy": fit.score,
        "cross-validated": validated_score,
        "written to": output,
    }
    _write("".join(f"{name:<19}{value}\n" for name, value in report.items() if value))
    if hint := fit.hint(validated_score):
        remedy = hint.remedy.title
        notes.append(hint.text + (f" Try this: {remedy[0].lower()}{remedy[1:]}." if remedy else ""))
    _note(notes)


def predict(arguments: Namespace) -> None:
    """Print a row of CSV for each row of DATA."""
    model, content = read_model(arguments.model), _content(arguments.data)
    if stored := _stored(content, arguments):
        rows = rows_of_project(stored.document, model)
    else:
        table = read_table(
            content,
            encoding=arguments.encoding,
            sheet=arguments.sheet,
            one_will_do=model.width == 1,
        )
        advice = "Pass --x and --y to say which to use."
        rows, notes = rows_to_classify(
            table, model.features, model.plane, arguments.x, arguments.y, advice
        )
        _note(notes)
    text, notes = predictions(model, rows, keep=arguments.keep)
    _note(notes)
    _write(text)


def plot(arguments: Namespace) -> None:
    """Write a picture, with no display."""
    from svmgui.drawing.display import check_qt

    check_qt(window=False)
    from svmgui.drawing.pictures import plot_bytes

    project = _read(arguments, given_settings(arguments))
    refuse_to_overwrite(arguments.output, arguments.data)
    look = project.look or Look()
    project = project._replace(look=look._replace(view=arguments.view or look.view))
    with watched() as watch:
        data = plot_bytes(
            project, Path(arguments.output).suffix.lower(), arguments.size, arguments.by, watch
        )
    write_atomically(arguments.output, data)


def export(arguments: Namespace) -> None:
    """Write a model file in another format."""
    _note(export_model(read_model(arguments.model), arguments.output))


def points(arguments: Namespace) -> None:
    """Print the points as they were read."""
    _write(points_csv(_read(arguments, {}).document, other_cells=arguments.keep))


def compare(arguments: Namespace) -> None:
    """Print a row for each strategy, kernel or loss."""
    data, settings = _training_for_folds(arguments, given_settings(arguments))
    with watched() as watch:
        found = [
            validated(contend(data, settings, arguments.by, value, watch), data, watch)
            for value in COMPARABLE[arguments.by]
        ]
    layout = "{:<16}{:>9}{:>17}{:>18}{:>10}".format
    lines = [layout(arguments.by, "machines", "support vectors", "cross-validated", "fit (ms)")]
    for contender in found:
        value, model, seconds = contender.value, contender.model, contender.seconds
        if model is None:
            lines.append(f"{value:<17}{contender.refusal}")
            continue
        support = len(model.support) if model.has_support_vectors else "n/a"
        score = str(contender.score or "n/a")
        figures = layout(value, len(model.machines.bias), support, score, f"{1000 * seconds:.1f}")
        lines.append(figures + ("" if model.converged else "  did not converge"))
    _write("\n".join(lines) + "\n")


def tune(arguments: Namespace) -> None:
    """Print the grid of scores, and the best cell as flags."""
    given = given_settings(arguments)
    grids = {name: given.pop(name, None) for name in TUNABLE}
    if grids["gamma"] and grids["degree"]:  # then one of them is a plain setting
        name = "gamma" if len(grids["gamma"]) == 1 else "degree"
        if len(grids[name]) == 1:
            given[name] = grids.pop(name)[0]
    data, settings = _training_for_folds(arguments, given)
    with watched() as watch:
        grid = search(data, settings, empty_grid(data, settings, **grids), watch, arguments.folds)
    titles = [f"{value:g}" for value in grid.values] if grid.parameter else [""]
    corner = f"C \\ {grid.parameter}" if grid.parameter else "C"
    lines = [
        grid.title,
        f"{corner:<11}" + "".join(f"{title:>7}" for title in titles),
    ]
    for C, row in zip(grid.C, grid.accuracy, strict=True):
        lines.append(f"{C:<11g}" + "".join(f"{100 * value:>7.1f}" for value in row))
    flags = " ".join(
        f"{'-C' if name == 'C' else '--' + name} {value:g}" for name, value in grid.best.items()
    )
    lines.append(
        f"Best: {flags} ({grid.best_accuracy:.1%}, which is optimistic: the same folds chose it)"
    )
    _write("\n".join(lines) + "\n")


def samples(arguments: Namespace) -> None:
    """Print each bundled sample's name, caption and credit."""
    for sample in bundled.samples().values():
        _write(f"{sample.name:<17}{sample.caption}\n")
        if sample.credit:
            _write(f"{'':<17}Data: {sample.credit}\n")


def prepare(arguments: Namespace) -> None:
    """Fill the cache of machine code, on every core."""
    from svmgui.rehearsal import rehearse

    folder = cache.writable_folder()
    if folder is None:
        places = " or ".join(map(str, cache.folders()))
        raise SvmguiError(f"The compiled code cannot be kept: {places} cannot be written to.")
    with watched() as watch, compiling_elsewhere(lambda: None) as pool:
        watch.begin("Compiling")
        rehearse()
        while pool.is_busy:
            done, ordered = pool.progress
            watch.fraction = done / ordered
            watch.check()
            time.sleep(0.05)
    if not all(map(cache.read, pool.jobs)):
        raise SvmguiError(f"Not all of the code could be compiled and kept in {folder}.")
    _write(f"Everything is compiled, in {folder}\n")


def _content(data: str) -> bytes:
    """Of DATA. It is read just once, since it may be a pipe."""
    sample = bundled.sample_named(data)
    return read_bytes(sample.path if sample else data)


def _stored(content: bytes, arguments: Namespace) -> Project | None:
    """DATA, if it is a project or a model and not a table."""
    project = parse_stored(content)
    options = ("x", "y", "label", "encoding", "sheet")
    if project and (given := [name for name in options if getattr(arguments, name, None)]):
        raise SvmguiError(f"--{given[0]} is for a table, and {arguments.data} is not one.")
    return project


def _read(arguments: Namespace, given: dict[str, Any]) -> Project:
    content, sample = _content(arguments.data), bundled.sample_named(arguments.data)
    project = _stored(content, arguments)
    if project and project.document.model:
        if given:
            raise SvmguiError("A model is already trained, so it takes no settings.")
        return project
    if project is None:
        columns = (arguments.x, arguments.y, arguments.label, arguments.encoding)
        table = read_points(content, *columns, sheet=arguments.sheet)
        _note([] if sample else table.notes)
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


def _training(document: Document) -> FitRequest:
    if document.model:
        raise SvmguiError("This is a model, and training needs a table of points.")
    if document.training is None:
        raise SvmguiError("Training needs points of at least two classes, and there are fewer.")
    return document.training


def _training_for_folds(arguments: Namespace, given: dict[str, Any]) -> tuple[Dataset, Settings]:
    training = _training(_read(arguments, given).document)
    return training.data, _for_folds(arguments, training.settings)


def _for_folds(arguments: Namespace, settings: Settings) -> Settings:
    """Each fold estimates its own scaling, unless the user has fixed it."""
    fixed = isinstance(arguments.standardize, tuple) or not settings.standardize
    return settings if fixed else replace(settings, standardize=True)


def _write(text: str) -> None:
    if sys.stdout is None:
        raise SvmguiError("The standard output is closed.")
    if isinstance(sys.stdout, io.TextIOWrapper):  # the same bytes in every locale
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.write(text)
    sys.stdout.flush()


def _note(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)
