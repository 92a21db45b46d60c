"""The generator of synthetic data."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from svmgui.core.limits import MAX_CLASSES, MAX_POINTS
from svmgui.document.document import Document
from svmgui.document.examples.generators import PATTERNS, generate
from svmgui.document.making import lettered_document
from svmgui.drawing.basics.theme import Theme
from svmgui.gui.state.own_texts import GENERATED
from svmgui.gui.widgets.basics import Choice, column, row
from svmgui.gui.widgets.dialog import Dialog
from svmgui.gui.widgets.number_input import DecimalSpinBox
from svmgui.gui.widgets.scatter import Scatter
from svmgui.runtime.language import later, tr, tr_in

_TITLES = {
    "blobs": later("Blobs"),
    "moons": later("Moons"),
    "rings": later("Rings"),
    "spirals": later("Spirals"),
    "checkerboard": later("Checkerboard"),
}
_USUAL_NOISE = {"blobs": 0.55, "moons": 0.2, "rings": 0.15, "spirals": 0.08, "checkerboard": 0.0}


class GeneratorDialog(Dialog):
    """`chosen` gets the points, and a name for them."""

    def __init__(
        self, parent: QWidget, theme: Theme, chosen: Callable[[Document, str], object]
    ) -> None:
        super().__init__(parent, tr("Generate points"), tr("Replace the points"))
        self.pattern = Choice(
            tr("Pattern"), {name: tr(_TITLES[name]) for name in PATTERNS}, self._use_pattern
        )
        self.points = QSpinBox(minimum=2, maximum=MAX_POINTS, value=200, singleStep=50)
        self.classes = QSpinBox(minimum=2, maximum=MAX_CLASSES, value=3)
        self.noise = DecimalSpinBox(maximum=5, singleStep=0.05, value=_USUAL_NOISE["blobs"])
        self.seed = QSpinBox(maximum=10**6)
        self.scatter = Scatter(theme)
        form = QFormLayout()
        form.addRow(tr("Pattern"), self.pattern)
        for title, box in (
            (tr_in("how many", "Points"), self.points),
            (tr_in("how many", "Classes"), self.classes),
            (tr("Noise"), self.noise),
            (tr("Seed"), self.seed),
        ):
            form.addRow(title, box)
            box.setAccessibleName(title)
            box.valueChanged.connect(self._generate)
        top = row(form, self.scatter, spacing=12)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.buttons, margin=12))
        self.accepted.connect(
            lambda: (
                self.scatter.document
                and chosen(self.scatter.document, GENERATED[self.pattern.value])
            )
        )
        self._generate()

    def _use_pattern(self, pattern: str) -> None:
        self.noise.setValue(_USUAL_NOISE[pattern])
        self._generate()

    def _generate(self) -> None:
        classes = self.classes.value()
        size = max(self.points.value(), classes)
        X, labels = generate(
            str(self.pattern.value), size, classes, self.noise.value(), self.seed.value()
        )
        self.scatter.show_document(lettered_document(X.round(4), labels))
