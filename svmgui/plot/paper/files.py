"""A drawing as an image, or as the content of a PNG, SVG or PDF file."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QColor, QFont, QImage, QPageSize, QPainter, QPdfWriter, QTextLayout
from PySide6.QtSvg import QSvgGenerator

from svmgui.plot.theme import LIGHT
from svmgui.runtime.language import current_language, later

_CHARACTER_MAP = re.compile(rb"begincmap.*?endcmap", re.DOTALL)
_RADICAL = re.compile(rb"<(2E[89A-F][0-9A-F]|2F[0-9A-D][0-9A-F])>", re.IGNORECASE)
_CHARACTERS = "".join(map(chr, range(0x4E00, 0xA000)))
PICTURE_FORMATS = {
    ".png": ("PNG", later("An image, for slides, web pages and print.")),
    ".svg": ("SVG", later("Lines, points and text as shapes that a drawing program can edit.")),
    ".pdf": ("PDF", later("Lines, points and text as shapes, for LaTeX and print.")),
}
RATIO = 2.0
# XML has no way to write these. Unicode has a picture for each control character.
_NOT_XML = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_NOT_XML |= {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}
Drawing = Callable[[QPainter], object]


def picture_bytes(drawing: Drawing, size: QSize, extension: str, dpi: int | None = None) -> bytes:
    """Return a drawing as a file's content. `size` is in points, and `dpi` is for a PNG."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if extension == ".png":
        image_at(drawing, size, dpi).save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())
    if extension == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the first with clipping
        svg.setOutputDevice(buffer)
        svg.setSize(size)
        svg.setViewBox(QRect(0, 0, size.width(), size.height()))
        svg.setTitle("svmgui")
        svg.setDescription("")
        svg.setResolution(72)
        _draw_page(svg, drawing, size)
        return _portable(bytes(buffer.data().data()))
    if extension == ".pdf":
        return pdf_bytes(lambda pdf: _draw_page(pdf, drawing, size), "svmgui", size)
    raise NotImplementedError(f"no writer for {extension}")


def pdf_bytes(paint: Callable[[QPdfWriter], None], title: str, page: QSize, dpi: int = 72) -> bytes:
    """Return the PDF that `paint` paints, on pages of so many dots that have no margins."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setTitle(title)
    pdf.setCreator("svmgui")
    pdf.setResolution(dpi)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setPageSize(QPageSize(QSizeF(page) * 72 / dpi, QPageSize.Unit.Point, "", exactly))
    pdf.setPageMargins(QMarginsF())
    paint(pdf)
    return _searchable(bytes(buffer.data().data()))


def image_at(drawing: Drawing, size: QSize, dpi: int | None) -> QImage:
    """Draw an image that knows its size on paper. With no `dpi`, it has two pixels to a point."""
    if dpi is None:
        return as_image(drawing, size)
    image = as_image(drawing, size, dpi / 72)
    # Rounded down, it would fall short of a journal's rule.
    dots_per_metre = math.ceil(dpi / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def as_image(drawing: Drawing, size: QSize, ratio: float = RATIO) -> QImage:
    """Draw on white paper, with `ratio` pixels to a point."""
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        drawing(painter)
    return image


def _draw_page(device: QSvgGenerator | QPdfWriter, drawing: Drawing, size: QSize) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(0, 0, size.width(), size.height(), QColor(LIGHT.paper))
        drawing(painter)


def _portable(svg: bytes) -> bytes:
    """Mend Qt's SVG, which may hold characters that XML forbids, and names a local font."""
    text = svg.decode().translate(_NOT_XML)
    text = re.sub(r'font-family="[^"]*"', 'font-family="sans-serif"', text)
    language = current_language().replace("_", "-")  # by which a viewer picks the letters' forms
    return text.replace("<svg ", f'<svg xml:lang="{language}" ', 1).encode()


def _searchable(pdf: bytes) -> bytes:
    """Make a PDF's Chinese come out as it was written, when it is searched or copied.

    A font may give one glyph to a character and to the radical that looks like it. Qt then names
    the radical. The file keeps its length, since a PDF finds its parts by their offsets.
    """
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
