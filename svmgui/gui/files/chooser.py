"""The chooser: the planes that a wide table could be put on, each with an honest score."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QGridLayout,
    QHeaderView,
    QMenu,
    QProgressBar,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from svmgui.analysis.rounding import percent
from svmgui.core.plane import AXES
from svmgui.document.document import Document
from svmgui.document.importing import Axes, Import, with_columns
from svmgui.document.look import Look
from svmgui.document.offers import PlaneOffer, Wishes, offers
from svmgui.evaluation.cards import best
from svmgui.gui.runner import Runner, pause
from svmgui.gui.widgets.basics import (
    Choice,
    Line,
    button,
    column,
    heading,
    holder,
    label,
    plain_tip,
    row,
)
from svmgui.gui.widgets.dialog import Dialog
from svmgui.plot.paper.pictures import thumbnail
from svmgui.plot.theme import Theme
from svmgui.plot.viewport import box_around
from svmgui.runtime.language import joined, later, plural, tr, tr_in
from svmgui.runtime.watch import Watch
from svmgui.tables import ColumnChoice, Points, Table
from svmgui.tables.choice import give_away_warning
from svmgui.tables.kinds import GIVE_AWAYS, Candidate
from svmgui.tables.words import listed

_PADDING = 9  # within a card
_TIMES = " × "
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio
_REMARKS = {
    "learned": later("two mixtures of all the columns, made to part the classes"),
    "duels": later("every pair of classes has its own two axes, learned from all the columns"),
    "principal": later("the directions in which the rows spread most, whatever their classes"),
    "pair": later("two columns, in their own units"),
}
_NAME = 0  # the columns of the list
_KIND = 1
_ROW_HEIGHT = 25
_KINDS = {"numbers": later("numbers"), "log": later("logarithms"), "text": later("text")}
_LARGEST = QSize(1200, 700)
_SIDE_WIDTH = 300
_CARDS_ACROSS = 3
_CARDS = 6
_SLOW_SECONDS = 0.3
_MOST_CLASSES = 4  # that a plane holds with little loss
_Result = list[Candidate] | Points | tuple[PlaneOffer, QImage] | None  # of the job; None is last


class Chooser(Dialog):
    """Offers a card for each plane of a wide table, and calls `chosen` with the picked reading.

    `current` is the open document, if it was read from this table.
    """

    preview_wanted = Signal(object)  # an Import, of two columns

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        name: str,
        reading: Import,
        chosen: Callable[[Import], object],
        current: Document | None = None,
    ) -> None:
        super().__init__(parent, tr("Columns of {name}", name=name), tr("Open"))
        self._theme = theme
        self._reading = reading
        self._chosen = chosen
        self._current = current
        self._wishes = _first_wishes(reading, current)
        self._own_pick = _key(current.columns[:2], current.has_duels) if current else None
        self._refusal = ""  # why some cards, or all, are missing
        self._runner = Runner(self)
        self._soon = pause(self, 0, self._start)  # by then the cards have their size
        self.size_note = label(kind="note")
        self.label_column = Choice(
            tr("Class column"), dict(enumerate(reading.table.names)), self._label
        )
        self.label_column.show_value(reading.columns.label)
        self.label_doubt = label(kind="warning")
        self.group_column = GroupChoice(self._regroup)
        self.group_column.show_group(reading.table, None)
        self.columns = _ColumnList(theme)
        self.columns.ticked.connect(self._tick)
        self.columns.taken_as.connect(self._take_as)
        self.tick_all = button(tr("All"), lambda: self._tick_all(True), link=True)
        self.tick_none = button(tr_in("columns", "None"), lambda: self._tick_all(False), link=True)
        self.any_two = button(tr("Show the table, or pick two columns…"), self._leave, link=True)
        self.baseline = Line()
        self.warning = Line(kind="warning")
        self.stage = label(kind="note", wrap=False)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(110, 10)
        self.progress = holder(row(self.stage, self.bar, 8))
        polling = QTimer(self, interval=100)
        polling.timeout.connect(self._show_progress)
        polling.start()
        self._runner.rested.connect(self._show_progress)
        self.cards = [_CardButton(theme) for _ in range(_CARDS)]
        self._group = QButtonGroup(self)
        for card in self.cards:
            self._group.addButton(card)
            card.double_clicked.connect(self.accept)
        self._group.buttonClicked.connect(self._keep_pick)
        self._group.buttonToggled.connect(self._keep_pick)
        self._lay_out(name)
        self._show_progress()
        self._show_rivals(reading.columns.rivals)
        self.resize((parent.size() - QSize(30, 30)).boundedTo(_LARGEST))
        self._wish()
        self.setFocus()  # until there is a card to take it

    @property
    def picked(self) -> PlaneOffer | None:
        """The offer that the Open button would open."""
        return next((card.offer for card in self.cards if card.isChecked()), None)

    def accept(self) -> None:
        """Close once the picked plane has been made from all the rows."""
        if (offer := self.picked) and self.go.isEnabled():
            reading = self._reading
            self.go.setEnabled(False)
            self.baseline.setText(tr("Opening…"))
            self._runner.run(
                lambda watch: with_columns(reading, offer.columns, offer.axes, watch),
                self._finish,
                self._refuse,
            )

    def _finish(self, reading: Import) -> None:
        if reading.refusal:
            self._refuse(reading.refusal)
        else:
            super().accept()
            self._chosen(reading)

    def _lay_out(self, name: str) -> None:
        titles = row(heading(tr("Columns")), self.tick_all, self.tick_none, None)
        side = holder(
            column(
                Line(name, "title"),
                self.size_note,
                6,
                heading(tr("Class")),
                self.label_column,
                self.label_doubt,
                6,
                heading(tr("Group")),
                self.group_column,
                6,
                titles,
                self.columns,
                margin=16,
            )
        )
        side.setFixedWidth(_SIDE_WIDTH)
        grid = QGridLayout()
        grid.setSpacing(8)
        for place, card in enumerate(self.cards):
            grid.addWidget(card, *divmod(place, _CARDS_ACROSS))
        footer = row(self.any_two, None, self.progress, self.buttons)
        footer.setStretch(1, 1)
        title = Line(tr("Choose the axes"), "title")
        main = column(title, self.baseline, grid, self.warning, footer, margin=16)
        main.setStretchFactor(grid, 1)
        self.setLayout(row(side, holder(main, "centre"), spacing=0))

    def _show_rivals(self, rivals: tuple[int, ...]) -> None:
        """Name the other columns that could be the class. The tip has them all."""
        names = [self._reading.table.names[index] for index in rivals]
        text = tr(
            "This is a guess. Other columns could be the class: {names}", names=listed(names, 3)
        )
        self.label_doubt.setText(text)
        self.label_doubt.setToolTip(plain_tip(listed(names, len(names))))
        self.label_doubt.setVisible(bool(rivals))

    def _label(self, index: int) -> None:
        self.label_doubt.hide()
        self._wish(label=index)

    def _regroup(self, index: int | None) -> None:
        self._reading = self._reading.grouped_by(index)
        ticks = self._wishes.ticks
        self._wish(ticks={column: on for column, on in ticks.items() if column != index})

    def _tick(self, index: int, on: bool) -> None:
        self._wish(ticks={**self._wishes.ticks, index: on})

    def _tick_all(self, on: bool) -> None:
        """Tick no column, or all of them except those that there is a reason to leave out."""
        self._wish(ticks={} if on else dict.fromkeys(range(len(self._reading.table.names)), False))

    def _take_as(self, index: int, kind: str) -> None:
        log = self._wishes.log | {index} if kind == "log" else self._wishes.log - {index}
        self._wish(log=log, as_text={**self._wishes.as_text, index: kind == "text"})

    def _wish(self, **changes: object) -> None:
        """Change the wishes, and start afresh on the cards."""
        self._wishes = self._wishes._replace(**changes)  # type: ignore[arg-type]
        self._runner.cancel()
        for card in self.cards:
            card.await_offer()
        self._check(None)
        self.baseline.setText(tr("Trying the planes…"))
        self._refusal = ""
        self._warn("")
        self._soon.start()

    def _start(self) -> None:
        table = self._reading.table
        wishes = self._wishes
        theme = self._theme
        size = self.cards[0].picture.size()
        ratio = self.devicePixelRatioF()

        def job(watch: Watch) -> Iterator[_Result]:
            for found in offers(table, wishes, watch):
                if isinstance(found, PlaneOffer):
                    box = box_around(found.fit.document.X, found.fit.document.scaling)
                    yield found, thumbnail(found.fit, Look(), box, theme, size, ratio, watch)
                else:
                    yield found
            yield None

        self.size_note.setText(plural("{count:,} row", "{count:,} rows", table.row_count))
        self._runner.submit(job, self._receive, self._refuse)

    def _receive(self, result: _Result) -> None:
        if isinstance(result, list):
            self.columns.show_columns(result, self._wishes)
        elif isinstance(result, Points):
            self._show_size(result)
            self.group_column.show_group(self._reading.table, result)
        elif result:
            offer, image = result
            next(card for card in self.cards if card.offer is None).show_offer(offer, image)
            self._describe(self.picked or offer)
            self._pick(is_last=False)
        else:
            self._end()

    def _refuse(self, reason: str) -> None:
        """Say why the work has ended. The cards that it has made stay."""
        self._refusal = reason
        self.baseline.setText("")
        self._warn(reason)
        self._end()

    def _show_progress(self) -> None:
        stage, fraction, seconds = self._runner.progress
        self.progress.setVisible(bool(stage) and seconds > _SLOW_SECONDS)
        self.stage.setText(f"{tr(stage)}…")
        self.bar.setRange(0, 100 if fraction else 0)
        self.bar.setValue(round(100 * fraction))

    def _end(self) -> None:
        for card in self.cards:
            card.setVisible(card.offer is not None)
        self._pick(is_last=True)

    def _warn(self, text: str) -> None:
        self.warning.setText(text)
        self.warning.setToolTip(plain_tip(text))

    def _show_size(self, points: Points) -> None:
        unlabelled = 0 if points.unlabelled is None else len(points.unlabelled.features)
        skipped = self._reading.table.row_count - len(points.X) - unlabelled
        size = tr("{rows:,} rows, none skipped", rows=len(points.X))
        if skipped:
            size = tr("{rows:,} rows, {skipped:,} skipped", rows=len(points.X), skipped=skipped)
        self.size_note.setText(size)
        self.size_note.setToolTip(plain_tip(*points.notes[1:]))

    def _describe(self, offer: PlaneOffer) -> None:
        """Say what the scores are, and what speaks against this card."""
        score = offer.card.score
        classes = len(offer.card.data.classes)
        measure = tr("Cross-validated accuracy.")
        if score.on_new_subjects:
            measure = tr("Cross-validated accuracy on new subjects.")
        baseline = tr(
            "Always naming the largest class would give {baseline}%.",
            baseline=percent(score.baseline, 0),
        )
        self.baseline.setText(joined(measure, baseline, _sample_note(offer)))
        # A sample's copies say little about the table's.
        caution = (score._replace(copies=0) if offer.card.is_of_a_sample else score).notes()
        if classes > _MOST_CLASSES and len(offer.plane.weights) > 2 and offer.card.kind != "duels":
            caution = tr(
                "With {classes} classes, two axes may be too few to keep them all apart.",
                classes=classes,
            )
        scores = {card.offer.card.kind: card.offer.card.score for card in self.cards if card.offer}
        if self._own_pick is None and scores.get("duels", score).value > score.value:
            caution = tr(
                "A plane for each duel is only slightly better, so the simpler choice is picked."
            )
        telling = [each.name for each in self.columns.candidates if each.objection in GIVE_AWAYS]
        self._warn(self._refusal or joined(*map(give_away_warning, telling[:1]), caution))

    def _pick(self, *, is_last: bool) -> None:
        """Pick the user's own card, waiting for it if need be, or else the best card so far.

        With many classes the duels are likely to be the best, so the pick waits for them too.
        """
        ready = {card: card.offer for card in self.cards if card.offer}
        own = [card for card, offer in ready.items() if _key_of(offer) == self._own_pick]
        has_many = any(len(offer.card.data.classes) > _MOST_CLASSES for offer in ready.values())
        if own:
            self._check(own[0])
        elif ready and (is_last or (self._own_pick is None and not has_many)):
            winner = best(offer.card for offer in ready.values())
            self._check(next(card for card, offer in ready.items() if offer.card is winner))

    def _check(self, picked: "_CardButton | None") -> None:
        self._group.blockSignals(True)  # this is not the user's doing
        self._group.setExclusive(False)
        for card in self.cards:
            card.setChecked(card is picked)
        self._group.setExclusive(True)
        self._group.blockSignals(False)
        self.go.setEnabled(picked is not None)
        if picked and picked.offer:
            self._show_size(picked.offer.points)
            self._describe(picked.offer)
        if picked and self.focusWidget() in (self, *self.cards):
            picked.setFocus()

    def _keep_pick(self, card: "_CardButton") -> None:
        if card.offer and card.isChecked():
            self._own_pick = _key_of(card.offer)
            self.go.setEnabled(True)
            self._show_size(card.offer.points)
            self._describe(card.offer)

    def _leave(self) -> None:
        """Go over to the preview, with the open pair or else the first ticked numbers."""
        candidates = self.columns.candidates
        ticked = filter(self._wishes.is_ticked, candidates)
        wanted = [each.column for each in ticked if not each.is_text]
        if self._current and not self._current.has_mixed_axes:
            indices = {each.name: each.column for each in candidates}
            pair = [indices[name] for name in self._current.columns[:2] if name in indices]
            wanted = pair + wanted
        spare = [*self._reading.columns.features, *range(len(self._reading.table.names))]
        free = (index for index in (*wanted, *spare) if index != self._wishes.label)
        x, y, *_ = [*dict.fromkeys(free), self._wishes.label]
        log = frozenset(each.column for each in candidates if self._wishes.is_logged(each))
        self.reject()
        self.preview_wanted.emit(
            self._reading.asking_for(ColumnChoice((x, y), self._wishes.label), Axes(log=log))
        )


def _key(titles: tuple[str, ...], has_duels: bool) -> object:
    """Return what stays the same about a card when the ticks change."""
    return frozenset(titles), has_duels


def _key_of(offer: PlaneOffer) -> object:
    return _key(offer.plane.titles, offer.card.data.has_duels)


def _sample_note(offer: PlaneOffer) -> str:
    if not offer.card.is_of_a_sample:
        return ""
    return tr("Scored on a sample of {rows:,} rows.", rows=len(offer.card.data.X))


def _first_wishes(reading: Import, current: Document | None) -> Wishes:
    wishes = Wishes(reading.columns.label, {}, reading.axes.log)
    if reading.axes.kind != "columns":
        used = set(reading.columns.features)
        wishes = wishes._replace(
            ticks={i: i in used for i in range(len(reading.table.names))},
            as_text={i: i in reading.columns.text for i in used},
        )
    if current is None or current.lines is None:
        return wishes
    settings = replace(current.settings, standardize=True, class_weight=None, min_recall=None)
    return wishes._replace(
        settings=settings, test_lines=tuple(current.lines[current.test].tolist())
    )


class _CardButton(QAbstractButton):
    """A radio button with a plane's picture and score, or an empty frame until it has an offer."""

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
        """Show an offer with its `image`, which is about as large as `picture`."""
        self.offer = offer
        self._image = image
        self._parts = _title_parts(offer)
        title = _TIMES.join(self._parts)
        score = offer.card.score.in_full()
        remark = tr(_REMARKS[offer.card.kind])
        tip = tr("{title}: {remark}.\n{score}.", title=title, remark=remark, score=score)
        self.setAccessibleName(title)
        self.setAccessibleDescription(score)
        self.setToolTip(plain_tip(tip, _sample_note(offer), _picture_note(offer)))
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
        """Shorten the title. Long names share the room, so that both can be seen."""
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
        if note := _picture_note(offer):
            tag = QRect(self.picture.topLeft(), line.size())
            painter.fillRect(tag, QColor(self._theme.panel))
            write(note, tag.adjusted(6, 0, -6, 0), self._theme.ink)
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
        if offer.card.is_of_a_sample:
            interval = tr("{interval} on a sample", interval=interval)
        write(interval, line, self._theme.muted)


def _picture_note(offer: PlaneOffer) -> str:
    """Say how many rows a card loses, or which duel it shows if it cannot show them all."""
    if lost := offer.card.lost_rows:
        return plural("Loses {count:,} row with a gap", "Loses {count:,} rows with gaps", lost)
    if offer.card.kind != "duels":
        return ""
    (duel,) = offer.fit.machine_names()
    return tr("Hardest: {duel}", duel=duel)


def _title_parts(offer: PlaneOffer) -> list[str]:
    plane = offer.plane
    if plane.kind == "duels":
        return [tr(AXES["duels"])]
    if plane.kind == "learned":
        return [tr("Learned from {count:,} columns", count=len(plane.weights))]
    if plane.kind == "principal":
        return [tr("Principal components")]
    axes = zip(plane.titles, plane.log_axes, strict=True)
    titles = (tr("log {name}", name=name) if is_log else name for name, is_log in axes)
    return list(dict.fromkeys(titles))  # the names of columns that are not mixed are the user's


class _ColumnList(QTableWidget):
    """The table's columns, each with a tick for its use and a menu of what it is taken for.

    The signals carry a column's index and its new tick or kind, and come from the user only.
    """

    ticked = Signal(int, bool)
    taken_as = Signal(int, str)

    def __init__(self, theme: Theme) -> None:
        super().__init__(0, 2)
        self._theme = theme
        self.candidates: list[Candidate] = []
        self.setFrameShape(QTableWidget.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setAccessibleName(tr("Columns, and what they are taken for"))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        self.menu = QMenu(self)
        self.itemChanged.connect(self._report)
        self.cellClicked.connect(self._offer_kinds)

    def show_columns(self, candidates: list[Candidate], wishes: Wishes) -> None:
        """List these columns, and keep the current cell and the scrolling as they are."""
        self.candidates = candidates
        self.blockSignals(True)
        self.setRowCount(len(candidates))
        for place, candidate in enumerate(candidates):
            remark = tr(candidate.objection)
            if candidate.gaps and not remark:
                remark = plural("{count:,} gap", "{count:,} gaps", candidate.gaps)
            name = _item(f"{candidate.name}\n({remark})" if remark else candidate.name)
            name.setFlags(name.flags() | Qt.ItemFlag.ItemIsUserCheckable)
            is_on = wishes.is_ticked(candidate)
            name.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
            name.setForeground(QColor(self._theme.ink if is_on else self._theme.muted))
            kind = _item(_kind_text(candidate, wishes))
            kind.setForeground(QColor(self._theme.muted))
            kind.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.setItem(place, _NAME, name)
            self.setItem(place, _KIND, kind)
            self.setRowHeight(place, _ROW_HEIGHT + (self.fontMetrics().height() if remark else 0))
        self.resizeColumnToContents(_KIND)
        self.blockSignals(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentColumn() == _KIND:
            self._offer_kinds(self.currentRow(), _KIND)
        else:
            super().keyPressEvent(event)

    def _offer_kinds(self, place: int, column: int) -> None:
        candidate = self.candidates[place]
        if column != _KIND or not candidate.has_numbers:
            return
        self.menu.clear()
        for kind, text in _KINDS.items():
            take = partial(self.taken_as.emit, candidate.column, kind)
            self.menu.addAction(tr(text), take).setEnabled(kind != "log" or candidate.can_log)
        corner = self.visualRect(self.model().index(place, column)).bottomLeft()
        self.menu.popup(self.viewport().mapToGlobal(corner))

    def _report(self, item: QTableWidgetItem) -> None:
        is_on = item.checkState() == Qt.CheckState.Checked
        self.ticked.emit(self.candidates[item.row()].column, is_on)


def _kind_text(candidate: Candidate, wishes: Wishes) -> str:
    """Say what a column is taken for. An arrow shows that it could be taken for something else."""
    text = tr(_KINDS["log" if wishes.is_logged(candidate) else "numbers"])
    if candidate.is_text and wishes.is_ticked(candidate):
        text = plural("text, {count:,} value", "text, {count:,} values", candidate.values)
    elif candidate.is_text:
        text = tr(_KINDS["text"])
    if candidate.has_numbers:
        return f"{text} ▾"
    return text if candidate.values else ""


def _item(text: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
    item.setToolTip(plain_tip(text))
    return item


class GroupChoice(Choice):
    """Picks the column that says which rows are of one subject. `chosen` gets its index or None."""

    def __init__(self, chosen: Callable[[int | None], object]) -> None:
        tip = tr(
            "Rows with the same value in this column, such as one patient's visits, are always "
            "tested together. The accuracy is then the one to expect on new subjects."
        )
        super().__init__(tr("Group column"), {}, chosen, tip)

    def show_group(self, table: Table, points: Points | None) -> None:
        """Offer the table's columns, and show the one that these points are grouped by."""
        self.offer({None: tr_in("group", "None"), **dict(enumerate(table.names))})
        if points and points.cells:
            name = points.cells.group_name
            self.show_value(table.names.index(name) if name in table.names else None)
