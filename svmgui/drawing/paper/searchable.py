"""Make a PDF's Chinese come out as it was written, when it is searched or copied.

A font may give one glyph to a character and to the radical that looks like it. Qt then tells the
PDF's reader the radical, and a search for the character finds nothing.
"""

import re

from PySide6.QtGui import QFont, QTextLayout

_CHARACTER_MAP = re.compile(rb"begincmap.*?endcmap", re.DOTALL)
_RADICAL = re.compile(rb"<(2E[89A-F][0-9A-F]|2F[0-9A-D][0-9A-F])>", re.IGNORECASE)
_CHARACTERS = "".join(map(chr, range(0x4E00, 0xA000)))


def searchable(pdf: bytes) -> bytes:
    """Of the same length, since a PDF finds its parts by their offsets."""
    return _CHARACTER_MAP.sub(lambda table: _RADICAL.sub(_as_character, table[0]), pdf)


def _as_character(match: re.Match[bytes]) -> bytes:
    layout = QTextLayout(chr(int(match[1], 16)), QFont())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    (run,) = layout.glyphRuns()
    glyph = run.glyphIndexes()[0]
    glyphs = run.rawFont().glyphIndexesForString(_CHARACTERS)
    if not glyph or glyph not in glyphs:
        return match[0]
    return b"<%04X>" % ord(_CHARACTERS[glyphs.index(glyph)])
