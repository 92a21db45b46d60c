"""Figures as files: PNG, SVG and PDF, on white paper, with the classes in the key."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from svmgui.analysis.comparison import COMPARABLE, contend, validated
from svmgui.core.errors import SvmguiError
from svmgui.core.look import Look
from svmgui.core.watch import Watch
from svmgui.formats.document import Document
from svmgui.formats.project import Project
from svmgui.gui.drawing import key
from svmgui.gui.drawing.backdrop import Order
from svmgui.gui.drawing.figure import Figure
from svmgui.gui.theme import LIGHT, Theme
from svmgui.picture.disagreement import disagreement_scene
from svmgui.picture.render import KeyEntry
from svmgui.picture.scene import Fit, fit_document, fit_of, scene_of
from svmgui.picture.viewport import Box, box_around

PICTURE_FORMATS = {
    ".png": ("PNG", "An image at twice the screen's size, for slides and web pages."),
    ".svg": ("SVG", "Lines, points and text as shapes that a drawing program can edit."),
    ".pdf": ("PDF", "Lines, points and text as shapes, for LaTeX and print."),
}
_RATIO = 2.0
_HEAD, _FOOT, _GAP = 22, 32, 12

Drawing = Callable[[QPainter], None]
Probe = tuple[float, float] | None


def figure_drawing(
    fit: Fit, look: Look, box: Box, size: QSize, watch: Watch, probe: Probe = None
) -> Drawing:
    """Does the slow part, so call it in a worker. Drawing the result is quick."""
    if look.view == "probability":
        fit = fit.calibrated(watch)
    figure = Figure(fit.document, box, LIGHT, size.width(), size.height(), "legend", probe=probe)
    backdrop = Order(figure.viewport, look, LIGHT, _RATIO, vector=True).paint(fit, watch)
    return lambda painter: replace(figure, backdrop=backdrop).draw(painter, None)


def comparison_drawing(
    document: Document,
    setting: str,
    look: Look,
    box: Box,
    size: QSize,
    watch: Watch,
    probe: Probe = None,
) -> Drawing:
    if document.training is None:
        raise SvmguiError("Comparing needs training points of at least two classes.")
    data, settings = document.training[:2]
    columns = 2 if setting == "loss" else 3
    entries = key.class_entries(document)
    entries += [KeyEntry("free", "support vector")] * look.support + [
        KeyEntry("margin", "margin")
    ] * look.margins
    entries += [KeyEntry("hatch", "tied or ambiguous")] * look.ambiguity
    legend = key.rows_needed(entries, size.width() - 2 * _GAP) * key.ROW + 6
    width, height = (size.width() - _GAP) // columns, (size.height() - legend) // 2
    blank = Figure(document, box, LIGHT, width - _GAP, height - _HEAD - _FOOT, "bare", probe=probe)
    order = Order(blank.viewport, look._replace(view="regions", machine=None), LIGHT, _RATIO, True)
    panels = []
    for value in COMPARABLE[setting]:
        contender = validated(contend(data, settings, setting, value, watch), data, watch)
        backdrop = (
            order.paint(fit_of(document, contender.model, watch), watch)
            if contender.model
            else None
        )
        verdict = f"  → {backdrop.fit.answer(probe)}" if backdrop and probe else ""
        panels.append(
            (contender.title + verdict, backdrop, contender.summary() or contender.refusal)
        )
    if painted := [backdrop for _, backdrop, _ in panels if backdrop]:
        scene = disagreement_scene([backdrop.scene for backdrop in painted], LIGHT.paper, LIGHT.ink)
        panels.append(
            ("Where they disagree", order.frame(painted[0].fit, scene), scene.picture.key[0].text)
        )

    def draw(painter: QPainter) -> None:
        for index, (title, backdrop, summary) in enumerate(panels):
            painter.save()
            painter.translate(_GAP + index % columns * width, index // columns * height + _HEAD)
            replace(blank, backdrop=backdrop).draw(painter, None)
            font = key.small_font()
            painter.setFont(font)
            painter.setPen(QColor(LIGHT.muted))
            foot = QRectF(0, blank.height + 4, blank.width, _FOOT + _GAP)
            painter.drawText(foot, Qt.TextFlag.TextWordWrap, summary)
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(LIGHT.ink))
            painter.drawText(0, -6, title)
            painter.restore()
        area = QRectF(_GAP, 2 * height + 2, size.width() - 2 * _GAP, legend)
        key.draw_key(painter, area, entries, document.classes, LIGHT)

    return draw


def thumbnail(
    fit: Fit, look: Look, box: Box, theme: Theme, size: QSize, ratio: float, watch: Watch
) -> QImage:
    """Regions, and a few hundred of the points that they were learnt from."""
    document = fit.document
    blank = Figure(document, box, theme, size.width(), size.height(), "bare")
    scene = scene_of(fit, blank.viewport, look, theme.paper, theme.ink, watch, ratio, marked=False)
    scene.picture.lines.update(
        {style: [] for style in scene.picture.lines if style[0] != "boundary"}
    )
    backdrop = Order(blank.viewport, look, theme, ratio).frame(fit, scene)
    rows = np.flatnonzero(~np.isin(document.labels, list(scene.faded)))
    rows = rows[:: len(rows) // 300 + 1]
    few = replace(
        document, X=document.X[rows], labels=document.labels[rows], test=document.test[rows]
    )
    figure = replace(blank, document=few, backdrop=backdrop)
    return as_image(lambda painter: figure.draw(painter, None), size, ratio)


def as_image(drawing: Drawing, size: QSize, ratio: float = _RATIO) -> QImage:
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        drawing(painter)
    return image


def picture_bytes(drawing: Drawing, size: QSize, extension: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QSvgGenerator | QPdfWriter
    if extension == ".png":
        as_image(drawing, size).save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())
    if extension == ".svg":
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the first with clipping
        device.setOutputDevice(buffer)
        device.setSize(size)
        device.setViewBox(QRect(0, 0, size.width(), size.height()))
        device.setDescription("")
    else:
        device = QPdfWriter(buffer)
        device.setPageSize(
            QPageSize(
                QSizeF(size) * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch
            )
        )
        device.setPageMargins(QMarginsF())
    device.setTitle("svmgui")
    device.setResolution(96)
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(0, 0, size.width(), size.height(), QColor(LIGHT.paper))
        drawing(painter)
    return bytes(buffer.data().data())


def plot_bytes(
    project: Project, extension: str, size: list[int] | None, setting: str, watch: Watch
) -> bytes:
    """The whole job, for a process that has no window."""
    if extension not in PICTURE_FORMATS:
        raise SvmguiError(f"A picture's name must end in one of {', '.join(PICTURE_FORMATS)}.")
    if size and not 200 <= min(size) <= max(size) <= 4000:
        raise SvmguiError("A picture's width and height must be from 200 to 4000.")
    if QApplication.instance() is None:
        QApplication(["svmgui"])  # fonts need one
    document, look = project.document, project.look or Look()
    box = Box(*project.box) if project.box else box_around(document.X, document.scaling)
    page = QSize(*size or ((1080, 700) if look.view == "compare" else (720, 580)))
    if look.view == "compare":
        drawing = comparison_drawing(document, setting, look, box, page, watch)
    else:
        drawing = figure_drawing(fit_document(document, watch), look, box, page, watch)
    return picture_bytes(drawing, page, extension)
