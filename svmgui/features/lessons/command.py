"""`svmgui lessons`, which lists the bundled course, and `svmgui mark`, which marks homework."""

from argparse import Namespace
from pathlib import Path

from svmgui.cli.arguments import command, flag
from svmgui.cli.output import note, watched, write
from svmgui.document.project import Project, parse_project
from svmgui.features import named_project
from svmgui.features.lessons.course import COURSE
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import read_bytes, refuse_to_overwrite, write_atomically
from svmgui.runtime.language import tr
from svmgui.tables.words import listed


@command()
def lessons(arguments: Namespace) -> None:
    """Print each bundled lesson's name and summary."""
    for unit in COURSE.values():
        write(f"{unit.name:<17}{unit.summary}\n")


@command(
    flag("lesson", metavar="LESSON", help="your own project, or a bundled lesson"),
    flag("files", metavar="FILE", nargs="+", help="a student's file, or a folder of such files"),
    flag("-o", "--output", metavar="FILE.csv", help="write the marks here, and do not print them"),
)
def mark(arguments: Namespace) -> None:
    """Write a row for each student's file."""
    from svmgui.features.lessons.marking import files_in, mark_sheet

    output = arguments.output
    if output:
        refuse_to_overwrite(output, *arguments.files)
        if Path(output).suffix.lower() != ".csv":
            raise SvmguiError(f"The marks are a CSV file, so {output} must end in .csv.")
    project, _ = read_lesson(arguments.lesson)
    files = files_in(map(Path, arguments.files), skipped=(arguments.lesson, output))
    with watched() as watch:
        sheet = mark_sheet(project.lesson, files, watch)
    if output:
        write_atomically(output, sheet.csv.encode("utf-8-sig"))  # or Excel would garble names
    else:
        write(sheet.csv)
    note([sheet.summary])


def read_lesson(source: str) -> tuple[Project, str]:
    """Return a bundled lesson or a project, which may lack steps, and its title."""
    if unit := named_project(source):
        return unit.project(), tr(unit.title)
    if source != "-" and not Path(source).exists():
        raise SvmguiError(f"{source} is no file or lesson. The lessons are {listed(list(COURSE))}.")
    return parse_project(read_bytes(source)), tr("Untitled") if source == "-" else Path(source).stem
