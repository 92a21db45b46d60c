"""`svmgui slides`."""

from argparse import Namespace
from pathlib import Path

from svmgui.cli.arguments import command, flag, language_flag
from svmgui.cli.output import watched
from svmgui.features.lessons.command import read_lesson
from svmgui.plot.display import check_qt
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import write_atomically
from svmgui.runtime.language import speaking


@command(
    flag("lesson", metavar="LESSON", help="a bundled lesson, or a project"),
    flag("-o", "--output", metavar="FILE", required=True, help="a .pdf file"),
    flag("--key", action="store_true", help="show the solution of each question"),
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
        content = slides_bytes(project.lesson, title, watch, with_key=arguments.key)
    write_atomically(arguments.output, content)
