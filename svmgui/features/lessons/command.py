"""`svmgui lessons`, which lists the bundled course."""

from argparse import Namespace

from svmgui.cli.arguments import command
from svmgui.cli.output import write
from svmgui.features.lessons.course import COURSE


@command()
def lessons(arguments: Namespace) -> None:
    """Print each bundled lesson's name and summary."""
    for unit in COURSE.values():
        write(f"{unit.name:<17}{unit.summary}\n")
