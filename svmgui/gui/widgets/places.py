"""Two parts of a splitter that can change places."""

from PySide6.QtWidgets import QSplitter, QWidget


class Places:
    """`main` has the wide place and `side` the one after it. The places keep their widths."""

    def __init__(self, splitter: QSplitter, main: QWidget, side: QWidget) -> None:
        self._splitter = splitter
        self._main = main
        self._side = side
        self._usual_sizes: list[int] = []

    @property
    def are_swapped(self) -> bool:
        """Whether `side` is in the wide place."""
        return self._splitter.indexOf(self._side) < self._splitter.indexOf(self._main)

    def swap(self, swapped: bool) -> None:
        """Give `side` the wide place, or put the two back as they were."""
        if swapped == self.are_swapped:
            return
        splitter = self._splitter
        if swapped:
            self._usual_sizes = splitter.sizes()
        wide = min(splitter.indexOf(self._main), splitter.indexOf(self._side))
        splitter.insertWidget(wide, self._side if swapped else self._main)
        splitter.setStretchFactor(wide, 1)
        splitter.setStretchFactor(wide + 1, 0)
        sizes = list(self._usual_sizes)
        sizes[wide] += sum(splitter.sizes()) - sum(sizes)  # the window may have been resized
        splitter.setSizes(sizes)
