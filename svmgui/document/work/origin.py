"""Where a window's points came from, and where they are saved."""

from dataclasses import dataclass, field
from pathlib import Path

from svmgui.document.code.recipes import Source
from svmgui.document.document import Document
from svmgui.document.examples.samples import samples
from svmgui.document.lessons.lesson import Lesson
from svmgui.formats.atomic import is_same_file
from svmgui.runtime.language import current_language, tr


@dataclass(eq=False)
class Work:
    """What one project file does or would hold. Undo steps share it, so none takes a save back."""

    name: str
    saved: Document | None  # as it can be had again, or None if it is nowhere else
    saved_lesson: Lesson = field(default_factory=Lesson)
    path: Path | None = None  # of the project file
    fingerprint: str | None = None  # of that file, when this window last read or wrote it
    remark: str = ""  # on how it got into this window, such as by recovery; it is never stored
    is_handout: bool = False  # as in a Project, until the user begins to prepare the lesson
    read_from: set[Path] = field(default_factory=set)  # every table or model that it took in

    def is_recovery_of(self, path: Path) -> bool:
        """Whether this is recovered work on that project, which has not been saved since."""
        return self.saved is None and self.path is not None and is_same_file(self.path, path)

    def mark_saved(self, document: Document, lesson: Lesson, path: Path, fingerprint: str) -> None:
        """These have been written to this project file."""
        if self.saved is None:
            self.remark = ""  # it may say that the work is unsaved
        self.name = path.stem
        self.saved = document
        self.saved_lesson = lesson
        self.path = path
        self.fingerprint = fingerprint


@dataclass(eq=False)
class Origin:
    """Of one set of points. A lesson can have several, which are all of the same work."""

    work: Work
    first: Document  # as it was opened, which is what the caption speaks of
    caption: str = ""
    source: Source | None = None  # the table that the points came from
    language: str = field(default_factory=current_language)  # in which a table's caption was made

    def __post_init__(self) -> None:
        if self.source and self.source.path:
            self.work.read_from.add(self.source.path)

    @property
    def is_sample(self) -> bool:
        """Whether the points are those of a bundled sample."""
        return self.source is not None and self.source.is_sample

    @property
    def is_table(self) -> bool:
        """Whether the points were read from a table of the user's."""
        return self.source is not None and not self.source.is_sample

    def caption_for(self, document: Document) -> str:
        """Empty once it may be untrue. Any but a table's may speak of the settings too."""
        if not self.is_table and document.settings != self.first.settings:
            return ""
        if not document.same_points(self.first):
            return ""
        if self.is_table and self.language != current_language():
            return ""
        is_bundled = any(self.caption == sample.caption for sample in samples().values())
        return tr(self.caption) if is_bundled else self.caption  # any other may be a user's text

    def remark_for(self, document: Document) -> str:
        """The work's remark, until a point is edited."""
        return self.work.remark if document.same_points(self.first) else ""
