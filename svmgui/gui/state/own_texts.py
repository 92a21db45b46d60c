"""The names and captions that svmgui itself gives to work.

They are kept and stored in English, and translated only where they are shown.
"""

from functools import cache

from svmgui.document.course import COURSE
from svmgui.document.examples.samples import samples
from svmgui.runtime.language import later, tr

UNTITLED = later("Untitled")
NEW_LESSON = later("New lesson")
PASTED = later("Pasted cells")
RECOVERED = later("Recovered")
GENERATED = {  # by pattern
    "blobs": later("Generated blobs"),
    "moons": later("Generated moons"),
    "rings": later("Generated rings"),
    "spirals": later("Generated spirals"),
    "checkerboard": later("Generated checkerboard"),
}


def translated_if_own(text: str) -> str:
    """Any other name or caption is the user's, and stays as it is."""
    return tr(text) if text in _own_texts() else text


@cache
def _own_texts() -> set[str]:
    texts = {UNTITLED, NEW_LESSON, PASTED, RECOVERED, *GENERATED.values()}
    texts.update(unit.title for unit in COURSE.values())
    for sample in samples().values():
        texts.update((sample.title, sample.caption))
    return texts
