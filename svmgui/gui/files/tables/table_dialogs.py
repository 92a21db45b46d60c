"""The chooser and the preview of a table, and the ways from each to the other."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from svmgui.document.document import Document
from svmgui.document.tables.importing import Import
from svmgui.drawing.basics.theme import Theme
from svmgui.gui.files.tables.chooser import Chooser
from svmgui.gui.files.tables.import_dialog import ImportDialog
from svmgui.runtime.language import tr


class TableDialogs(NamedTuple):
    """Either calls `chosen` with the accepted reading. `current` is the table's open document."""

    window: QWidget
    theme: Theme
    name: str
    chosen: Callable[[Import], object]
    current: Document | None = None

    def open(self, reading: Import) -> None:
        """The chooser for a wide table, and otherwise the preview."""
        if not reading.is_wide:
            self._preview(reading)
            return
        chooser = Chooser(self.window, self.theme, self.name, reading, self.chosen, self.current)
        # Qt would not keep this object alive for a bound method.
        chooser.preview_wanted.connect(lambda pair: self._preview(pair))
        chooser.open()

    def _preview(self, reading: Import) -> None:
        def back(read: Import) -> None:
            is_same = read.table.sheet == reading.table.sheet
            (self if is_same else self._replace(current=None)).open(read)

        title = tr("Columns of {name}", name=self.name)
        preview = ImportDialog(self.window, self.theme, title, reading, self.chosen)
        preview.chooser_wanted.connect(back)
        preview.open()
