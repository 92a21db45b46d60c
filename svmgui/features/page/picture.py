"""The page's picture, and where the plane lies within it."""

from dataclasses import replace

from PySide6.QtCore import QSize

from svmgui.document.fit import Fit
from svmgui.document.look import Look
from svmgui.document.project import Project
from svmgui.evaluation.validation import Validation
from svmgui.exports.terms import plane_of
from svmgui.plot.backdrop import Order
from svmgui.plot.figure import Figure
from svmgui.plot.paper.files import RATIO, picture_bytes
from svmgui.plot.paper.pictures import project_drawing
from svmgui.plot.text import load_fonts
from svmgui.plot.theme import LIGHT
from svmgui.plot.viewport import box_around
from svmgui.runtime.watch import Watch

# Small, so that their letters can still be read on a phone.
_PLOT, _TRIANGLE = QSize(440, 450), QSize(620, 600)


def picture_of(
    fit: Fit, validation: Validation | None, points: bool
) -> tuple[bytes, dict[str, object] | None]:
    """Return the SVG, and for one plane the frame by which the page's script finds a place."""
    load_fonts()
    document, look, watch = fit.document, Look(points=points), Watch()
    if document.has_duels:
        project = Project(document, look)
        drawing = project_drawing(project, _TRIANGLE, watch, fit, validation=validation)
        return picture_bytes(drawing, _TRIANGLE, ".svg"), None
    box, width, height = box_around(document.X, document.scaling), _PLOT.width(), _PLOT.height()
    blank = Figure(document, box, LIGHT, width, height, "legend", zoomable=False)
    backdrop = Order(blank.viewport, look, LIGHT, RATIO, vector=True).paint(fit, watch)
    figure = replace(blank, backdrop=backdrop)
    plane, view, plot = plane_of(fit.model), figure.viewport, figure.plot
    frame: dict[str, object] = {
        # The plot, as shares of the picture; and its top left corner and its size, on the plane.
        "corner": (plot.left() / width, plot.top() / height),
        "size": (view.width / width, view.height / height),
        "start": (view.left, view.top),
        "span": (view.dx * view.width, -view.dy * view.height),
        "columns": None if plane.is_mixed else plane.pair[: len(plane.used)],
    }
    return picture_bytes(lambda painter: figure.draw(painter, None), _PLOT, ".svg"), frame
