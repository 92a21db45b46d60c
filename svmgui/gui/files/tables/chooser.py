"""The chooser: the planes that a wide table could be put on, each with an honest score."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QWidget

from svmgui.analysis.evaluation.cards import best
from svmgui.analysis.figures import percent
from svmgui.document.document import Document
from svmgui.document.look import Look
from svmgui.document.tables.importing import Axes, Import, with_columns
from svmgui.document.tables.offers import PlaneOffer, Wishes, offers
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.paper.pictures import thumbnail
from svmgui.formats.tables import ColumnChoice
from svmgui.formats.tables.cells.words import listed
from svmgui.formats.tables.choice import Candidate
from svmgui.formats.tables.table import Points
from svmgui.gui.files.tables.card_button import CardButton
from svmgui.gui.files.tables.column_list import ColumnList, GroupChoice
from svmgui.gui.state.runner import Runner, pause
from svmgui.gui.widgets.basics import Choice, Line, button, column, heading, holder, label, row
from svmgui.gui.widgets.dialog import Dialog
from svmgui.picture.viewport import box_around
from svmgui.runtime.language import joined, plural, tr, tr_in
from svmgui.runtime.watch import Watch

_LARGEST = QSize(1200, 700)
_SIDE_WIDTH = 250
_CARDS_ACROSS = 3
_CARDS = 6
_MOST_CLASSES = 4  # that a plane holds with little loss
_Result = list[Candidate] | Points | tuple[PlaneOffer, QImage] | None  # None comes last


class Chooser(Dialog):
    """Calls `chosen` with the reading of the picked card. `current` is its open document."""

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
        self._own_pick = frozenset(current.columns[:2]) if current else None  # the axes' titles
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
        self.columns = ColumnList(theme)
        self.columns.ticked.connect(self._tick)
        self.columns.logged.connect(self._log)
        self.tick_all = button(tr("All"), lambda: self._tick_all(True), link=True)
        self.tick_none = button(tr_in("columns", "None"), lambda: self._tick_all(False), link=True)
        self.show_table = button(tr("Header, sheet, encoding…"), self._leave, link=True)
        self.any_two = button(tr("Pick any two columns…"), self._leave, link=True)
        self.baseline = Line()
        self.warning = Line(kind="warning")
        self.cards = [CardButton(theme) for _ in range(_CARDS)]
        self._group = QButtonGroup(self)
        for card in self.cards:
            self._group.addButton(card)
            card.double_clicked.connect(self.accept)
        self._group.buttonClicked.connect(self._keep_pick)
        self._group.buttonToggled.connect(self._keep_pick)
        self._lay_out(name)
        self._show_rivals(reading.columns.rivals)
        self.resize((parent.size() - QSize(30, 30)).boundedTo(_LARGEST))
        self._wish()
        self.setFocus()  # until there is a card to take it

    @property
    def picked(self) -> PlaneOffer | None:
        """What Open would open."""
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
        titles = row(
            heading(tr("Columns")), self.tick_all, self.tick_none, None, heading(tr("Log"))
        )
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
                self.show_table,
                margin=16,
            )
        )
        side.setFixedWidth(_SIDE_WIDTH)
        grid = QGridLayout()
        grid.setSpacing(8)
        for place, card in enumerate(self.cards):
            grid.addWidget(card, *divmod(place, _CARDS_ACROSS))
        footer = row(self.any_two, None, self.buttons)
        title = Line(tr("Choose the axes"), "title")
        main = column(title, self.baseline, grid, self.warning, footer, margin=16)
        main.setStretchFactor(grid, 1)
        self.setLayout(row(side, holder(main, "centre"), spacing=0))

    def _show_rivals(self, rivals: tuple[int, ...]) -> None:
        """The other columns that could be the class. The tip names them all."""
        names = [self._reading.table.names[index] for index in rivals]
        text = tr(
            "This is a guess. Other columns could be the class: {names}", names=listed(names, 3)
        )
        self.label_doubt.setText(text)
        self.label_doubt.setToolTip(f"<p>{escape(listed(names, len(names)))}</p>")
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
        """All leaves out those that there is a reason to."""
        self._wish(ticks={} if on else dict.fromkeys(range(len(self._reading.table.names)), False))

    def _log(self, index: int, on: bool) -> None:
        self._wish(log=self._wishes.log | {index} if on else self._wishes.log - {index})

    def _wish(self, **changes: object) -> None:
        self._wishes = self._wishes._replace(**changes)  # type: ignore[arg-type]
        self._runner.cancel()
        for card in self.cards:
            card.await_offer()
        self._check(None)
        self.baseline.setText(tr("Trying the planes…"))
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
            self._show_baseline(offer)
            self._pick(is_last=False)
        else:
            self._end()

    def _refuse(self, reason: str) -> None:
        self.baseline.setText("")
        self._warn(reason)
        self._end()

    def _end(self) -> None:
        for card in self.cards:
            card.setVisible(card.offer is not None)
        self._pick(is_last=True)

    def _warn(self, text: str) -> None:
        self.warning.setText(text)
        self.warning.setToolTip(f"<p>{escape(text)}</p>" if text else "")

    def _show_size(self, points: Points) -> None:
        unlabelled = 0 if points.unlabelled is None else len(points.unlabelled.features)
        skipped = self._reading.table.row_count - len(points.X) - unlabelled
        size = tr("{rows:,} rows, none skipped", rows=len(points.X))
        if skipped:
            size = tr("{rows:,} rows, {skipped:,} skipped", rows=len(points.X), skipped=skipped)
        self.size_note.setText(size)
        self.size_note.setToolTip("".join(f"<p>{escape(note)}</p>" for note in points.notes[1:]))

    def _show_baseline(self, offer: PlaneOffer) -> None:
        score = offer.card.score
        classes = len(offer.card.data.classes)
        measure = tr("Cross-validated accuracy.")
        if score.on_new_subjects:
            measure = tr("Cross-validated accuracy on new subjects.")
        baseline = tr(
            "Always naming the largest class would give {baseline}%.",
            baseline=percent(score.baseline, 0),
        )
        self.baseline.setText(joined(measure, baseline))
        self._warn(score.notes())
        if classes > _MOST_CLASSES and len(offer.plane.weights) > 2:
            self._warn(
                tr(
                    "With {classes} classes, any plane may lose accuracy that the columns hold.",
                    classes=classes,
                )
            )

    def _pick(self, *, is_last: bool) -> None:
        """The user's own card, which is waited for; or else the best so far."""
        ready = {card: card.offer for card in self.cards if card.offer}
        own = [card for card, offer in ready.items() if _key(offer) == self._own_pick]
        if own:
            self._check(own[0])
        elif ready and (is_last or self._own_pick is None):
            winner = best(offer.card for offer in ready.values())
            self._check(next(card for card, offer in ready.items() if offer.card is winner))

    def _check(self, picked: CardButton | None) -> None:
        self._group.blockSignals(True)  # this is not the user's doing
        self._group.setExclusive(False)
        for card in self.cards:
            card.setChecked(card is picked)
        self._group.setExclusive(True)
        self._group.blockSignals(False)
        self.go.setEnabled(picked is not None)
        if picked and picked.offer:
            self._show_size(picked.offer.points)
        if picked and self.focusWidget() in (self, *self.cards):
            picked.setFocus()

    def _keep_pick(self, card: CardButton) -> None:
        if card.offer and card.isChecked():
            self._own_pick = _key(card.offer)
            self.go.setEnabled(True)
            self._show_size(card.offer.points)

    def _leave(self) -> None:
        """For the preview, which starts with the open pair or else the first ticked columns."""
        candidates = self.columns.candidates
        wanted = [each.column for each in candidates if self._wishes.is_ticked(each)]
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
            self._reading.asking_for(ColumnChoice(x, y, self._wishes.label), Axes(log=log))
        )


def _key(offer: PlaneOffer) -> frozenset[str]:
    """What stays the same about a card when the ticks change."""
    return frozenset(offer.plane.titles)


def _first_wishes(reading: Import, current: Document | None) -> Wishes:
    wishes = Wishes(reading.columns.label, {}, reading.axes.log)
    if reading.axes.kind != "columns":
        used = set(reading.columns.features)
        wishes = wishes._replace(ticks={i: i in used for i in range(len(reading.table.names))})
    if current is None or current.lines is None:
        return wishes
    settings = replace(current.settings, standardize=True, class_weight=None, min_recall=None)
    return wishes._replace(
        settings=settings, test_lines=tuple(current.lines[current.test].tolist())
    )
