"""Undo and redo: a list of documents."""

from dataclasses import replace

from svmgui.formats.document import Document

_MOST_STEPS = 500
_MOST_POINTS = 5_000_000  # over all steps, which bounds the memory


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._past: list[Document] = []
        self._future: list[Document] = []
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def push(self, document: Document, gesture: object = None) -> None:
        """Edits that share a gesture are one step."""
        if gesture is None or gesture is not self._gesture:
            self._past.append(replace(self.document))  # a copy sheds the cached arrays
            del self._past[: -min(_MOST_STEPS, _MOST_POINTS // (len(document.X) + 1))]
        self.document, self._gesture = document, gesture
        self._future.clear()

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: list[Document], target: list[Document]) -> None:
        if source:
            target.append(replace(self.document))
            self.document, self._gesture = source.pop(), None
