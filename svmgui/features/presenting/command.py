"""`svmgui slides`."""

from argparse import Namespace
from pathlib import Path

from svmgui.cli.arguments import command, flag, language_flag
from svmgui.cli.output import watched
from svmgui.document.project import Project, parse_project
from svmgui.features import named_project
from svmgui.features.lessons.course import COURSE
from svmgui.plot.display import check_qt
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import read_bytes, write_atomically
from svmgui.runtime.language import speaking, tr
from svmgui.tables.words import listed


@command(
    flag("lesson", metavar="LESSON", help="a bundled lesson, or a project"),
    flag("-o", "--output", metavar="FILE", required=True, help="a .pdf file"),
    language_flag,
)
def slides(arguments: Namespace) -> None:
    """Write a page for each step of a lesson, with no display."""
    if Path(arguments.output).suffix.lower() != ".pdf":
        raise SvmguiError("The name of the slides must end in .pdf.")
    with speaking(arguments.language):
        project, title = read_lesson(arguments.lesson)
    check_qt(window=False)
    from svmgui.features.presenting.slides import slides_bytes
    from svmgui.plot.text import drawing_in

    with drawing_in(arguments.language), watched() as watch:
        content = slides_bytes(project.lesson, title, watch)
    write_atomically(arguments.output, content)


def read_lesson(source: str) -> tuple[Project, str]:
    """Return a bundled lesson or a project, which may lack steps, and its title."""
    if unit := named_project(source):
        return unit.project(), tr(unit.title)
    if source != "-" and not Path(source).exists():
        raise SvmguiError(f"{source} is no file or lesson. The lessons are {listed(list(COURSE))}.")
    return parse_project(read_bytes(source)), tr("Untitled") if source == "-" else Path(source).stem
