"""The command that exports a lesson's slides."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from svmgui.gui.commands import Command, WindowParts
from svmgui.gui.widgets.dialog import choose_file, message
from svmgui.runtime import errand
from svmgui.runtime.files import refuse_to_overwrite, write_atomically
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch


def slide_commands(parts: WindowParts) -> Iterator[Command]:
    """The slides are made by another process, so the window goes on as it is."""
    workspace = parts.results.workspace

    def choose() -> None:
        name = f"{Path(workspace.name).stem}-slides.pdf"
        choose_file(parts.window, tr("Export slides"), "PDF (*.pdf)", partial(_export, parts), name)

    yield Command(
        "export-slides",
        tr("Export slides…"),
        "Ctrl+Shift+P",
        choose,
        tr("A PDF with a page for each step"),
        obstacle=lambda: (
            "" if workspace.lesson.steps else tr("There are no steps to make slides of.")
        ),
    )


def _export(parts: WindowParts, path: Path) -> None:
    workspace = parts.results.workspace
    request = (workspace.lesson, workspace.name)
    files_read = workspace.files_read

    def work(watch: Watch) -> None:
        refuse_to_overwrite(path, *files_read)
        watch.begin(later("Making slides"))
        content = errand.ask(
            "svmgui.features.presenting.slides", request, tr("Making the slides"), watch
        )
        write_atomically(path, content)

    parts.exporting.runner.run(
        work,
        lambda _: workspace.tell(tr("Exported {name}.", name=path.name)),
        lambda reason: message(parts.window, tr("Not exported"), reason).open(),
    )
