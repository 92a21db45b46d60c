"""The generator of synthetic data."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from svmgui.core.limits import MAX_CLASSES, MAX_POINTS
from svmgui.document.document import Document
from svmgui.document.examples.generators import PATTERNS, generate
from svmgui.document.making import lettered_document
from svmgui.drawing.basics.theme import Theme
from svmgui.gui.widgets.basics import Choice, column, row
from svmgui.gui.widgets.dialog import Dialog
from svmgui.gui.widgets.number_input import DecimalSpinBox
from svmgui.gui.widgets.scatter import Scatter

_TITLES = {
    "blobs": "Blobs",
    "moons": "Moons",
    "rings": "Rings",
    "spirals": "Spirals",
    "checkerboard": "Checkerboard",
}
_USUAL_NOISE = {"blobs": 0.55, "moons": 0.2, "rings": 0.15, "spirals": 0.08, "checkerboard": 0.0}


class GeneratorDialog(Dialog):
    """`chosen` gets the points, and a name for them."""

    def __init__(
        self, parent: QWidget, theme: Theme, chosen: Callable[[Document, str], object]
    ) -> None:
        super().__init__(parent, "Generate points", "Replace the points")
        self.pattern = Choice(
            "Pattern", {name: _TITLES[name] for name in PATTERNS}, self._use_pattern
        )
        self.points = QSpinBox(minimum=2, maximum=MAX_POINTS, value=200, singleStep=50)
        self.classes = QSpinBox(minimum=2, maximum=MAX_CLASSES, value=3)
        self.noise = DecimalSpinBox(maximum=5, singleStep=0.05, value=_USUAL_NOISE["blobs"])
        self.seed = QSpinBox(maximum=10**6)
        self.scatter = Scatter(theme)
        form = QFormLayout()
        form.addRow("Pattern", self.pattern)
        for title, box in (
            ("Points", self.points),
            ("Classes", self.classes),
            ("Noise", self.noise),
            ("Seed", self.seed),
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
                and chosen(self.scatter.document, f"Generated {self.pattern.value}")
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
