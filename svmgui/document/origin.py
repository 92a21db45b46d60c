"""Where a window's points came from, and where they are saved."""

from dataclasses import dataclass
from pathlib import Path

from svmgui.document.code.recipes import Source
from svmgui.document.document import Document
from svmgui.formats.atomic import is_same_file


@dataclass(eq=False)
class Origin:
    """Shared by every undo step on the same points, so that an undo does not take a save back."""

    name: str
    first: Document  # as it was opened, which is what the caption speaks of
    saved: Document | None  # as it can be had again, or None if it is nowhere else
    caption: str = ""
    source: Source | None = None  # the table that the points came from
    path: Path | None = None  # of the project file
    fingerprint: str | None = None  # of that file, when this window last read or wrote it
    classified_table: Path | None = None  # the last one, which no export may replace

    @property
    def is_sample(self) -> bool:
        """Whether the points are those of a bundled sample."""
        return self.source is not None and self.source.is_sample

    def caption_for(self, document: Document) -> str:
        """Empty once it may be untrue. A sample's caption speaks of its settings too."""
        if self.is_sample and document.settings != self.first.settings:
            return ""
        return self.caption if document.same_points(self.first) else ""

    def is_modified(self, document: Document) -> bool:
        """Playing with a sample's settings, or a blank canvas's, is not work that could be lost."""
        saved = self.saved
        if saved is None:
            return True
        playing = self.path is None and (self.source is None or self.source.is_sample)
        alike = document.classes == saved.classes and document.columns == saved.columns
        return not (
            alike
            and (playing or document.signs == saved.signs)
            and document.same_points(saved)
            and (document.unlabelled is saved.unlabelled or document.model is not None)
            and (playing or document.settings == saved.settings)
        )

    def is_recovery_of(self, path: Path) -> bool:
        """Whether this is recovered work on that project, which has not been saved since."""
        return self.saved is None and self.path is not None and is_same_file(self.path, path)

    def mark_saved(self, document: Document, path: Path, fingerprint: str) -> None:
        """The document has been written to this project file."""
        if self.saved is None:
            self.caption = ""  # it may say that the work is unsaved
        self.name = path.stem
        self.saved = document
        self.path = path
        self.fingerprint = fingerprint
