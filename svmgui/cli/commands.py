"""The short commands: the window, plot, export, points, samples and prepare."""

import time
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from svmgui.cli.arguments import (
    command,
    data_flags,
    flag,
    given_settings,
    language_flag,
    model_flag,
    model_output_flag,
    setting_flag,
    settings_flags,
)
from svmgui.cli.data import by_flag, check_has_points, read_data
from svmgui.cli.output import note, watched, write
from svmgui.document import exporting
from svmgui.document import samples as bundled
from svmgui.document.fit import fit_document
from svmgui.document.look import VIEWS, Look, is_solution_hidden
from svmgui.document.rows import points_csv
from svmgui.exports.model_file import read_model
from svmgui.features import named_project
from svmgui.plot.display import check_qt
from svmgui.plot.page import KEY_PLACES, PRESETS, page_of
from svmgui.runtime.compiled import compiling_elsewhere, is_forbidden
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import write_atomically
from svmgui.runtime.native import cache


@command()
def window(arguments: Namespace) -> None:
    """Open the window, on DATA if there is any."""
    if arguments.data and not (
        Path(arguments.data).exists()
        or bundled.sample_named(arguments.data)
        or named_project(arguments.data)
    ):
        raise SvmguiError(
            f"{arguments.data} is no file, sample, lesson or command. See `svmgui --help`."
        )
    check_qt(window=True)
    from svmgui.gui.launch import run

    run(arguments.data, arguments.language)


def _page_flags(parser: ArgumentParser) -> None:
    """Add a flag for each argument of `page_of`."""
    group = parser.add_argument_group("the page")
    group.add_argument(
        "--preset", choices=PRESETS, help="a size and a font: a 16:9 slide, or 85 or 175 mm wide"
    )
    group.add_argument(
        "--mm", type=float, nargs=2, metavar=("WIDTH", "HEIGHT"), help="the size on paper"
    )
    group.add_argument("--font-size", type=float, metavar="POINTS", help="of the axes and the key")
    group.add_argument("--title", default="", metavar="TEXT", help="above the plot")
    group.add_argument(
        "--limits",
        type=float,
        nargs=4,
        metavar=("X0", "X1", "Y0", "Y1"),
        help="of the axes, in the data's units",
    )
    group.add_argument("--key", choices=KEY_PLACES, default="below", help="default: below")
    group.add_argument("--grey", action="store_true", help="for print without colour")


@command(
    data_flags,
    flag("-o", "--output", required=True, metavar="PICTURE", help=".png, .svg or .pdf"),
    flag("--view", choices=VIEWS, help="default: regions"),
    flag(
        "--size",
        type=int,
        nargs=2,
        metavar=("WIDTH", "HEIGHT"),
        help="in points; a PNG has twice as many pixels",
    ),
    _page_flags,
    by_flag,
    settings_flags,
    language_flag,
)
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


@command(model_flag, model_output_flag(required=True))
def export(arguments: Namespace) -> None:
    """Write a model file in another format."""
    note(exporting.export(read_model(arguments.model), arguments.output, points=arguments.points))


@command(
    data_flags,
    flag("--keep", action="store_true", help="print the other columns too"),
    *(partial(setting_flag, name=name) for name in ("axes", "log", "min_recall")),
)
def points(arguments: Namespace) -> None:
    """Print the points as they were read."""
    document = read_data(arguments, given_settings(arguments)).document
    check_has_points(document)
    write(points_csv(document, other_cells=arguments.keep))


@command()
def samples(arguments: Namespace) -> None:
    """Print each bundled sample's name, caption and credit."""
    for sample in bundled.samples().values():
        write(f"{sample.name:<17}{sample.caption}\n")
        if sample.credit:
            write(f"{'':<17}Data: {sample.credit}\n")


@command()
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
