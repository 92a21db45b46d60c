"""The one dialog for all that can leave the window: models, pictures, reports, tables and code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from svmgui.gui.widgets.basics import column, label, row, steady_label, tick_box
from svmgui.gui.widgets.dialog import Dialog
from svmgui.runtime.language import later, tr

GROUPS = {
    "model": later("Model"),
    "picture": later("Picture"),
    "paper": later("Report and slides"),
    "points": later("Points"),
    "code": later("Code"),
}


@dataclass
class Option:
    """A tick box of a format, whose state lasts from one export to the next."""

    text: str  # as `later` marks it
    is_on: bool = False


class Format(NamedTuple):
    """One thing that can be exported, in one of the GROUPS."""

    group: str
    title: str
    purpose: str
    start: Callable[[], object]
    obstacle: str | None = None  # why it cannot be exported now
    note: str = ""
    caution: Callable[[], str] = str  # which may depend on the option
    option: Option | None = None


class ExportDialog(Dialog):
    """Lists the groups, and beside them the formats of one. It starts the format that is chosen."""

    def __init__(self, parent: QWidget, formats: list[Format], first: str = "") -> None:
        """The format whose title is `first` is highlighted at the start."""
        super().__init__(parent, tr("Export"), tr("Export…"))
        grouped = ([each for each in formats if each.group == group] for group in GROUPS)
        self.grouped = list(filter(None, grouped))
        self.groups = _list(tr("What to export"))
        self.groups.addItems([tr(GROUPS[own[0].group]) for own in self.grouped])
        self.groups.setFixedWidth(self.groups.sizeHintForColumn(0) + 30)
        self.formats = _list(tr("Formats"))
        self.option = tick_box("", self._tick)
        self.note = label(kind="note")
        self.obstacle = steady_label(3)
        self.obstacle.setObjectName("warning")
        lists = row(self.groups, self.formats)
        parts = (lists, self.note, self.option, self.obstacle, self.buttons)
        self.setLayout(column(*parts, margin=12))
        self.resize(720, 500)
        self.groups.currentRowChanged.connect(self._list_formats)
        self.formats.currentRowChanged.connect(self._describe)
        self.formats.itemDoubleClicked.connect(lambda: self.go.click())
        places = (
            (group, place)
            for group, own in enumerate(self.grouped)
            for place, each in enumerate(own)
            if each.title == first
        )
        group, place = next(places, (0, 0))
        self.groups.setCurrentRow(group)
        self.formats.setCurrentRow(place)
        self.formats.setFocus()
        self.accepted.connect(lambda: self.chosen.start())

    @property
    def chosen(self) -> Format:
        """The format that is highlighted."""
        return self.grouped[self.groups.currentRow()][max(self.formats.currentRow(), 0)]

    def _list_formats(self, group: int) -> None:
        self.formats.setCurrentRow(-1)
        self.formats.clear()
        self.formats.addItems([f"{each.title}\n{each.purpose}" for each in self.grouped[group]])
        self.formats.setCurrentRow(0)

    def _tick(self, is_on: bool) -> None:
        if option := self.chosen.option:
            option.is_on = is_on
        self._describe()

    def _describe(self) -> None:
        chosen = self.chosen
        self.note.setText(chosen.note)
        self.obstacle.setText(chosen.obstacle or chosen.caution())
        self.option.setVisible(chosen.option is not None)
        if chosen.option:
            self.option.setText(tr(chosen.option.text))
            self.option.setChecked(chosen.option.is_on)
        self.go.setText(tr("Copy") if chosen.group == "code" else tr("Export…"))
        self.go.setEnabled(not chosen.obstacle)


def _list(name: str) -> QListWidget:
    choices = QListWidget()
    choices.setWordWrap(True)
    choices.setObjectName("choices")
    choices.setAccessibleName(name)
    choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return choices
