"""What a window keeps while it is built again in another language."""

from typing import TYPE_CHECKING, Any, NamedTuple, cast

from svmgui.document.history import History
from svmgui.document.importing import Import
from svmgui.document.project import Project
from svmgui.document.recipes import Source
from svmgui.evaluation.score import Score
from svmgui.runtime.arrays import Ints

if TYPE_CHECKING:
    from svmgui.features.tune.panel import Search, TunePanel


class Handover(NamedTuple):
    """It refers to no widget, so it outlasts them."""

    project: Project
    history: History  # with the work's name, its file and what is saved
    table: tuple[Source, Import] | None  # as it was read, for Choose columns
    preparing: bool
    selection: Ints
    picked_classes: tuple[int, int]  # the one before, and the present one
    is_tab_enlarged: bool
    expected: Score | None
    search: "Search | None"  # of Tune, if that tab has been shown

    def give_to(self, parts: Any) -> None:
        """Have new parts go on where the old ones left off."""
        workspace = parts.results.workspace
        workspace.open(self.project, "")
        workspace.history = self.history
        for signal in (
            workspace.edited,
            workspace.lesson_changed,
            workspace.staged,
            workspace.saved,
        ):
            signal.emit()
        parts.opening.table = self.table
        workspace.prepare(self.preparing)
        workspace.select(self.selection)
        for k in self.picked_classes:
            workspace.pick_class(k)
        if self.expected:
            parts.results.note_search(workspace.document, self.expected)
        if self.search:
            cast("TunePanel", parts.tabs.panel("tune")).take_up(self.search)


def handover_from(parts: Any) -> Handover:
    """As the window is at this moment."""
    workspace = parts.results.workspace
    tune = cast("TunePanel | None", parts.tabs.panels.get("tune"))
    return Handover(
        project=workspace.project,
        history=workspace.history,
        table=parts.opening.table,
        preparing=workspace.preparing,
        selection=workspace.selection,
        picked_classes=(workspace.previous_class, workspace.current_class),
        is_tab_enlarged=parts.places.are_swapped,
        expected=parts.results.expected,
        search=tune.last_search if tune else None,
    )
