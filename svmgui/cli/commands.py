"""What each command does. Results go to standard output, and notes to standard error."""

import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np

from svmgui.cli.arguments import TUNABLE, flag_of, given_settings
from svmgui.cli.data import content_of, read_data, stored_in, training_for_folds
from svmgui.cli.output import note, watched, write
from svmgui.core.fitting.pipeline import scale_gamma
from svmgui.core.model import Model
from svmgui.core.plane import column_name
from svmgui.document import samples as bundled
from svmgui.document.document import Document
from svmgui.document.fit import fit_document
from svmgui.document.look import Look, is_solution_hidden
from svmgui.document.rows import as_unlabelled, feature_columns, points_csv
from svmgui.evaluation.comparison import (
    SWEEPS,
    contend,
    margin_widths,
    subjects_for,
    validated,
    values_of,
)
from svmgui.exports.formats import export_model
from svmgui.exports.model_file import read_model
from svmgui.exports.rows import classified_csv, csv_text, placed, prediction_columns
from svmgui.features.lessons.course import COURSE
from svmgui.features.tune.search import empty_grid, search
from svmgui.plot.display import check_qt
from svmgui.plot.page import page_of
from svmgui.runtime.arrays import Flags
from svmgui.runtime.compiled import compiling_elsewhere, interpreted, is_forbidden
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import write_atomically
from svmgui.runtime.native import cache
from svmgui.tables import read_table
from svmgui.tables.rows import Unlabelled
from svmgui.tables.to_classify import rows_to_classify
from svmgui.tables.words import counted_rows, distinct_names, find_name, match_columns

_TINY_PREDICTION = 15_000  # kernel values and the like: Python does these before Numba has loaded


def rows_of_project(document: Document, model: Model) -> Unlabelled:
    """Its points and then its rows to classify, in the model's columns."""
    rows = as_unlabelled(document, np.arange(len(document.X)))
    if document.unlabelled:
        rows = rows.joined(document.unlabelled)
    names, _ = feature_columns(document)
    found = [find_name(names, name) for name in model.features or ()]
    used = model.plane.used if model.plane else range(2)
    if not found or any(found[column] is None for column in used):
        found = list(match_columns(model.features, names))
    if len(found) != model.width:
        raise SvmguiError(f"The model has {model.width} columns, and the points have {len(found)}.")
    absent = np.full(len(rows), np.nan)
    columns = [absent if index is None else rows.features[:, index] for index in found]
    return replace(rows, features=np.column_stack(columns))


def predictions(model: Model, rows: Unlabelled, *, keep: bool) -> tuple[str, list[str]]:
    """CSV with the model's columns, or if `keep` with all of them, and notes on doubtful rows."""
    found = placed(model, rows)
    work = len(rows) * (len(model.machines.coef) + len(model.classes) ** 3 // 10)
    with watched() as watch, interpreted() if work < _TINY_PREDICTION else nullcontext():
        watch.begin("Predicting")
        if keep:
            text = classified_csv(found, watch)
        else:
            answers = prediction_columns(model, found.X, watch)
            header = distinct_names([*_column_names(model), *answers])
            features = np.where(found.usable[:, None], rows.features, np.nan)
            text = csv_text(header, [*features.T, *answers.values()])
    far = found.is_far
    return text, [
        *model.cautions(),
        *_note("No prediction for", rows, ~found.usable, found.obstacle),
        *_note(
            "Far outside the training data:", rows, far, lambda i: f"in {found.far_columns(i)!r}"
        ),
    ]


def _column_names(model: Model) -> list[str]:
    if model.features is None and model.width == 2:
        return ["x", "y"]
    return [column_name(model.features, column) for column in range(model.width)]


def _note(start: str, rows: Unlabelled, which: Flags, reason: Callable[[int], str]) -> list[str]:
    first = []
    for row in np.flatnonzero(which)[:10].tolist():
        line = rows.cells.lines[row]
        place = f"line {line}" if line else f"row {row + 1}"
        first.append(f"{place}, {reason(row)}")
    return [counted_rows(start, int(which.sum()), first)] if first else []


def plot(arguments: Namespace) -> None:
    """Write a picture, with no display."""
    page = page_of(
        arguments.preset,
        arguments.mm,
        arguments.font_size,
        arguments.title,
        arguments.limits,
        arguments.key,
        arguments.grey,
    )
    check_qt(window=False)
    from svmgui.plot.paper.pictures import plot_bytes
    from svmgui.plot.text import drawing_in

    project = read_data(arguments, given_settings(arguments))
    look = project.look or Look()
    view = arguments.view or ("compare" if arguments.by else look.view)
    if arguments.by and view != "compare":
        raise SvmguiError(f"--by is for --view compare, and the view is {view}.")
    if view != look.view:  # another view must not give a solution away
        look = look._replace(view=view, hidden=is_solution_hidden(project.document, look))
    extension = Path(arguments.output).suffix.lower()
    with drawing_in(arguments.language), watched() as watch:
        fit = None if view == "compare" else fit_document(project.document, watch)
        data = plot_bytes(
            project._replace(look=look), extension, arguments.size, arguments.by, watch, fit, page
        )
    write_atomically(arguments.output, data)
    note(fit.model.cautions() if fit else [])  # a comparison's plots say it themselves


def window(arguments: Namespace) -> None:
    """Open the window, on DATA if there is any."""
    from svmgui.plot.display import check_qt

    if arguments.data and not (
        Path(arguments.data).exists()
        or bundled.sample_named(arguments.data)
        or arguments.data in COURSE
    ):
        raise SvmguiError(
            f"{arguments.data} is no file, sample, lesson or command. See `svmgui --help`."
        )
    check_qt(window=True)
    from svmgui.gui.launch import run

    run(arguments.data, arguments.language)


def predict(arguments: Namespace) -> None:
    """Print a row of CSV for each row of DATA."""
    model = read_model(arguments.model)
    content = content_of(arguments.data)
    if stored := stored_in(content, arguments):
        rows = rows_of_project(stored.document, model)
    else:
        table = read_table(
            content,
            encoding=arguments.encoding,
            sheet=arguments.sheet,
            header=arguments.header,
            expected=model.features,
            one_will_do=model.width == 1,
        )
        advice = "Pass --x and --y to say which to use."
        rows, notes = rows_to_classify(
            table, model.features, model.plane, arguments.x, arguments.y, advice
        )
        note(notes)
    text, notes = predictions(model, rows, keep=arguments.keep)
    note(notes)
    write(text)


def export(arguments: Namespace) -> None:
    """Write a model file in another format."""
    note(export_model(read_model(arguments.model), arguments.output))


def points(arguments: Namespace) -> None:
    """Print the points as they were read."""
    document = read_data(arguments, given_settings(arguments)).document
    write(points_csv(document, other_cells=arguments.keep))


def compare(arguments: Namespace) -> None:
    """Print a row for each strategy, kernel or loss, or each value of a sweep."""
    data, settings = training_for_folds(arguments, given_settings(arguments))
    by = arguments.by or subjects_for(settings, len(data.classes))[0]
    with watched() as watch:
        found = [
            validated(contend(data, settings, by, value, watch), data, watch)
            for value in values_of(data, settings, by, watch)
        ]
    layout = "{:<16}{:>9}{:>17}{:>31}{:>10}".format
    lines = [layout(by, "machines", "support vectors", "cross-validated", "fit (ms)")]
    if by in SWEEPS:
        lines[0] += f"{'margin width':>20}"
    for contender in found:
        value = contender.value
        model = contender.model
        if model is None:
            lines.append(f"{value:<17}{contender.refusal}")
            continue
        support = len(model.support) if model.has_support_vectors else "n/a"
        score = contender.score.with_interval() if contender.score else "n/a"
        milliseconds = f"{1000 * contender.seconds:.1f}"
        figures = layout(value, len(model.machines.bias), support, score, milliseconds)
        if by in SWEEPS:
            figures += f"{margin_widths(model):>20}"
        lines.append(figures + ("" if contender.converged else "  did not converge"))
    if scores := [contender.score for contender in found if contender.score]:
        lines.append(f"Always naming the largest class gives {scores[0].baseline:.1%}.")
    write("\n".join(lines) + "\n")


def tune(arguments: Namespace) -> None:
    """Print the grid of scores, and the best cell as flags."""
    given = given_settings(arguments)
    grids = {name: given.pop(name, None) for name in TUNABLE}
    if grids["C"]:
        given["nu"] = None
    if grids["gamma"] and grids["degree"]:  # then one of them is a plain setting
        name = "gamma" if len(grids["gamma"]) == 1 else "degree"
        if len(grids[name]) == 1:
            given[name] = grids.pop(name)[0]
    data, settings = training_for_folds(arguments, given)
    if gammas := grids.get("gamma"):
        grids["gamma"] = [scale_gamma(data, settings) if g == "scale" else g for g in gammas]
    with watched() as watch:
        grid = search(
            data,
            settings,
            empty_grid(data, settings, **grids, metric=arguments.metric),
            watch,
            arguments.folds,
        )
    titles = [f"{value:g}" for value in grid.values] if grid.parameter else [""]
    corner = f"{grid.cost} \\ {grid.parameter}" if grid.parameter else grid.cost
    lines = [
        grid.title,
        f"{corner:<11}" + "".join(f"{title:>7}" for title in titles),
    ]
    for cost, row in zip(grid.costs, grid.scores, strict=True):
        lines.append(
            f"{cost:<11g}" + "".join(f"{grid.number(value, 1) or 'n/a':>7}" for value in row)
        )
    flags = " ".join(f"{flag_of(name)} {value:g}" for name, value in grid.best.items())
    lines += [f"Best: {flags} (the middle of the plateau)", grid.outlook(settings)]
    write("\n".join(lines) + "\n")


def samples(arguments: Namespace) -> None:
    """Print each bundled sample's name, caption and credit."""
    for sample in bundled.samples().values():
        write(f"{sample.name:<17}{sample.caption}\n")
        if sample.credit:
            write(f"{'':<17}Data: {sample.credit}\n")


def lessons(arguments: Namespace) -> None:
    """Print each bundled lesson's name and summary."""
    for unit in COURSE.values():
        write(f"{unit.name:<17}{unit.summary}\n")


def prepare(arguments: Namespace) -> None:
    """Fill the cache of machine code, on every core."""
    from svmgui.rehearsal import rehearse

    if is_forbidden():
        raise SvmguiError("Nothing is compiled while SVMGUI_COMPILE=never or NUMBA_DISABLE_JIT=1.")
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
    write(f"Everything is compiled, in {folder}\n")
