"""One card of the chooser: a plane's picture, its name and its score."""

from html import escape

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from svmgui.analysis.figures import percent
from svmgui.document.tables.offers import PlaneOffer
from svmgui.drawing.basics.theme import Theme
from svmgui.runtime.language import later, tr

_PADDING = 9
_TIMES = " × "
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio
_REMARKS = {
    "learned": later("every column has a weight"),
    "principal": later("does not look at the classes"),
    "pair": later("two columns, in their own units"),
    "columns": later("the first two columns"),
}


class CardButton(QAbstractButton):
    """Like a radio button. It is an empty frame until it has an offer."""

    double_clicked = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._image = QImage()
        self.offer: PlaneOffer | None = None
        self._parts: list[str] = []  # of the title
        self.setCheckable(True)
        self.setMinimumSize(170, 150)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)

    @property
    def picture(self) -> QRect:
        """Where the plane is drawn."""
        below = 2 * self._line_height + _PADDING
        return self.rect().adjusted(_PADDING, _PADDING, -_PADDING, -below)

    def await_offer(self) -> None:
        """Go back to an empty frame."""
        self.offer = None
        self.setEnabled(False)
        self.setToolTip("")
        self.show()
        self.update()

    def show_offer(self, offer: PlaneOffer, image: QImage) -> None:
        """`image` is of about the size of `picture`."""
        self.offer = offer
        self._image = image
        self._parts = _title_parts(offer)
        title = _TIMES.join(self._parts)
        score = offer.card.score.in_full()
        remark = tr(_REMARKS[offer.card.kind])
        tip = tr("{title}: {remark}.\n{score}.", title=title, remark=remark, score=score)
        self.setAccessibleName(title)
        self.setAccessibleDescription(score)
        self.setToolTip(f"<p>{escape(tip)}</p>".replace("\n", "<br>"))
        self.setEnabled(True)
        self.update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._theme
        picked = self.isChecked()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            edge = theme.accent if picked or self.hasFocus() else theme.line
            painter.setPen(QPen(QColor(edge), 2 if picked else 1))
            painter.setBrush(QColor(theme.selected if picked else theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7)
            if self.offer is None:
                painter.fillRect(self.picture, QColor(theme.panel))
                return
            seen = QRect()  # once the dialog is resized, the middle of the image
            seen.setSize(self.picture.size().scaled(self._image.size(), _KEEP_SHAPE))
            seen.moveCenter(self._image.rect().center())
            painter.drawImage(self.picture, self._image, seen)
            self._write(painter, self.offer)

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() + 6

    def _title_within(self, width: int) -> str:
        """Long names share the room, so that both can be seen."""
        metrics = self.fontMetrics()
        if metrics.horizontalAdvance(title := _TIMES.join(self._parts)) <= width:
            return title
        room = (width - metrics.horizontalAdvance(_TIMES)) // len(self._parts)
        cut = Qt.TextElideMode.ElideMiddle
        return _TIMES.join(metrics.elidedText(part, cut, room) for part in self._parts)

    def _write(self, painter: QPainter, offer: PlaneOffer) -> None:
        def write(text: str, area: QRect, colour: str) -> int:
            metrics = painter.fontMetrics()
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
            painter.setPen(QColor(colour))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)
            return metrics.horizontalAdvance(text)

        score = offer.card.score
        line = QRect(_PADDING, self.picture.bottom() + 5, self.picture.width(), self._line_height)
        write(self._title_within(line.width()), line, self._theme.ink)
        line.translate(0, self._line_height - 2)
        bold = QFont(self.font())
        bold.setBold(True)
        bold.setPixelSize(round(1.2 * self.fontInfo().pixelSize()))
        painter.setFont(bold)
        used = write(f"{percent(score.value, 0)}%", line, self._theme.ink)
        line.setLeft(line.left() + used + 7)
        painter.setFont(self.font())
        low, high = score.interval
        interval = f"{percent(low, 0)}–{percent(high, 0)}%"
        if offer.card.kind == "columns":
            interval = tr("{interval} · the first two", interval=interval)
        write(interval, line, self._theme.muted)


def _title_parts(offer: PlaneOffer) -> list[str]:
    plane = offer.plane
    if plane.kind == "learned":
        return [tr("Learned from {count:,} columns", count=len(plane.weights))]
    if plane.kind == "principal":
        return [tr("Principal components")]
    axes = zip(plane.titles, plane.log_axes, strict=True)
    titles = (tr("log {name}", name=name) if is_log else name for name, is_log in axes)
    return list(dict.fromkeys(titles))  # the names of columns that are not mixed are the user's
