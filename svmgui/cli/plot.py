"""`svmgui plot`."""

from argparse import Namespace
from pathlib import Path

from svmgui.cli.arguments import given_settings
from svmgui.cli.data import read_data
from svmgui.cli.output import note
from svmgui.cli.progress import watched
from svmgui.document.fit import fit_document
from svmgui.document.layers import is_solution_hidden
from svmgui.document.look import Look
from svmgui.drawing.display import check_qt
from svmgui.formats.atomic import write_atomically
from svmgui.picture.page import page_of
from svmgui.runtime.errors import SvmguiError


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
    from svmgui.drawing.basics.fonts import drawing_in
    from svmgui.drawing.paper.pictures import plot_bytes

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
