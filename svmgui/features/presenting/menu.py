"""The command that exports a lesson's slides."""

from collections.abc import Iterator
from pathlib import Path

from svmgui.gui.commands import Command, WindowParts
from svmgui.gui.widgets.dialog import write_file
from svmgui.runtime import errand
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch


def slide_commands(parts: WindowParts) -> Iterator[Command]:
    """The slides are made by another process, so the window goes on as it is."""
    workspace = parts.results.workspace

    def export() -> None:
        request = (workspace.lesson, workspace.name)

        def slides(watch: Watch) -> bytes:
            watch.begin(later("Making slides"))
            return errand.ask(
                "svmgui.features.presenting.slides", request, tr("Making the slides"), watch
            )

        name = f"{Path(workspace.name).stem}-slides.pdf"
        write_file(parts.window, workspace, tr("Export slides"), "PDF (*.pdf)", name, slides)

    yield Command(
        "export-slides",
        tr("Export slides…"),
        "Ctrl+Shift+P",
        export,
        tr("A PDF with a page for each step"),
        obstacle=lambda: (
            "" if workspace.lesson.steps else tr("There are no steps to make slides of.")
        ),
    )
