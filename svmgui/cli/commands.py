"""What each command does. Results go to standard output, and notes to standard error."""

import time
from argparse import Namespace
from pathlib import Path

from svmgui.analysis.evaluation.comparison import (
    contend,
    margin_widths,
    subjects_for,
    validated,
    values_of,
)
from svmgui.analysis.evaluation.sweeps import SWEEPS
from svmgui.analysis.evaluation.tuning import empty_grid, search
from svmgui.cli.arguments import TUNABLE, flag_of, given_settings
from svmgui.cli.data import content_of, read_data, stored_in, training_for_folds
from svmgui.cli.output import note, write
from svmgui.cli.predict import predictions, rows_of_project
from svmgui.cli.progress import watched
from svmgui.core.fitting.pipeline import scale_gamma
from svmgui.document.course import COURSE
from svmgui.document.examples import samples as bundled
from svmgui.document.tables.points_files import points_csv
from svmgui.formats.models.exports import export_model
from svmgui.formats.models.model_file import read_model
from svmgui.formats.tables import read_table
from svmgui.formats.tables.to_classify import rows_to_classify
from svmgui.runtime.compiled import compiling_elsewhere, is_forbidden
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.native import cache


def window(arguments: Namespace) -> None:
    """Open the window, on DATA if there is any."""
    from svmgui.drawing.display import check_qt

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
