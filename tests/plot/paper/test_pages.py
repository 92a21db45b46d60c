"""A picture's size on paper, its font, title, limits and key, and grey print."""

import io
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

import svmgui
from svmgui.cli import main
from svmgui.document.classes import ClassInfo
from svmgui.document.look import Look, OwnLine, Panels
from svmgui.document.project import Project, project_text
from svmgui.plot.markers import marker
from svmgui.plot.page import page_of
from svmgui.plot.paper.pictures import plot_bytes
from svmgui.plot.theme import GREY_PRINT
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch
from tests.plot.paper.test_pictures import blobs, texts

pytestmark = pytest.mark.usefixtures("qapp")


def plot(project, extension=".svg", **choices):
    return plot_bytes(project, extension, None, None, Watch(), page=page_of(**choices))


def spy(monkeypatch, method, note):
    """What `note` makes of each call of a painter's method."""
    notes = []
    real = getattr(QPainter, method)

    def noted(painter, *arguments):
        notes.append(note(painter, *arguments))
        real(painter, *arguments)

    monkeypatch.setattr(QPainter, method, noted)
    return notes


@pytest.mark.parametrize(
    ("view", "preset", "mm", "font_size"),
    [
        ("regions", "column", (85, 80), 7.5),
        ("votes", "slide", (338.7, 190.5), 20),
        ("compare", "full", (175, 120), 8),
    ],
)
def test_the_page_and_the_font_have_their_true_sizes(view, preset, mm, font_size):
    pdf = plot(Project(blobs(), Look(view)), ".pdf", preset=preset, font_size=font_size)
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    assert np.array(page.mediabox[2:], float) * 25.4 / 72 == pytest.approx(mm, abs=0.18)
    sizes = []
    page.extract_text(
        visitor_text=lambda text, cm, tm, font, size: (
            text.strip() and sizes.append(size * math.hypot(*cm[:2]))
        )
    )
    assert np.median(sizes) == pytest.approx(font_size, abs=0.01)


def test_a_png_for_print_knows_its_size():
    image = QImage.fromData(plot(Project(blobs()), ".png", preset="column"))
    assert 600 <= image.dotsPerMeterX() * 0.0254 < 600.1
    assert image.width() / image.dotsPerMeterX() * 1000 == pytest.approx(85, abs=0.18)


@pytest.mark.parametrize(
    ("preset", "key"),
    [
        ("column", "below"),
        ("full", "below"),
        ("full", "right"),
        ("slide", "right"),
        (None, "inside"),
    ],
)
def test_many_long_names_and_a_long_title_stay_apart_and_on_the_page(monkeypatch, preset, key):
    names = [f"{k} <b>a long name of a class</b>" if key != "inside" else str(k) for k in range(31)]
    classes = tuple(ClassInfo(name, k) for k, name in enumerate(names))
    project = Project(replace(blobs(124, 31), classes=classes))

    def room(painter, start, text):
        box = QFontMetricsF(painter.font()).tightBoundingRect(text).translated(start)
        return text, painter.transform().mapRect(box)

    written = spy(monkeypatch, "drawText", room)
    choices = {"preset": preset, "key": key, "title": "A long <i>title</i> " * 4}
    if preset == "column":
        choices["font_size"] = 6
    plot(project, **choices)
    page = QRectF(0, 0, *(page_of(preset).points or (720, 580)))
    assert {str(k) for k in range(31)} <= {text.split()[0] for text, _ in written}
    assert [text for text, box in written if not page.contains(box)] == []
    assert [
        (a, b) for (a, one), (b, other) in combinations(written, 2) if one.intersects(other)
    ] == []


def test_a_stretched_perpendicular_ends_at_the_nearest_point(monkeypatch):
    document = blobs(classes=2).with_settings(kernel="linear", standardize=False)
    project = Project(document, Look(line=OwnLine((0, 0), (1, 1))), probe=(3, -1))
    lines = spy(
        monkeypatch,
        "drawLine",
        lambda painter, *ends: (painter.pen().widthF(), ends, painter.clipBoundingRect()),
    )
    svg = plot(project, limits=(-10, 10, -2, 2), key="none")
    (((line,), plot_area),) = [(ends, clip) for width, ends, clip in lines if width == 1.4]
    foot = (-10 + 20 * line.x2() / plot_area.width(), 2 - 4 * line.y2() / plot_area.height())
    assert foot == pytest.approx((1, 1), abs=0.02)
    assert "distance 2.83" in texts(svg)


def test_a_stretched_street_is_measured_from_margin_to_margin(monkeypatch):
    document = blobs(classes=2).with_settings(kernel="linear", standardize=False, C=0.05)
    svm = svmgui.SVM(kernel="linear", standardize=False, C=0.05).fit(document.X, document.labels)
    drawn = spy(
        monkeypatch,
        "drawLines",
        lambda painter, lines: (painter.pen().widthF(), lines, painter.clipBoundingRect()),
    )
    plot(Project(document), limits=(-12, 12, -4, 4), key="none")
    heads = [
        (-12 + 24 * lines[0].x2() / clip.width(), 4 - 8 * lines[0].y2() / clip.height())
        for width, lines, clip in drawn
        if width == 1 and len(lines) == 3
    ]
    assert svm.decision_function(heads) == pytest.approx([-1, 1], abs=0.02)
    assert math.dist(*heads) == pytest.approx(2 / np.linalg.norm(svm.coef_), rel=0.01)


@pytest.mark.parametrize("view", ["regions", "votes", "probability", "compare"])
def test_grey_print_has_no_colour(view):
    look = Look(view, machine_lines=True)
    image = QImage.fromData(plot(Project(blobs(noise=0.9), look), ".png", grey=True))
    assert image.allGray()


def test_grey_markers_all_differ():
    assert len({marker(ClassInfo("", k), 4, GREY_PRINT) for k in range(32)}) == 32


@pytest.mark.parametrize(
    ("flags", "ticks"),
    [
        ("moons --limits -1e3 1e3 -.3 .3", {"−1000", "1000", "−0.3", "0.3"}),
        ("penguins --log 1 --limits 10 100 10 25", {"10", "100"}),
    ],
)
def test_the_command_draws_the_limits_and_the_title(tmp_path, flags, ticks):
    path = tmp_path / "p.svg"
    assert main(["plot", *flags.split(), "--title", "<b>R&D</b>", "-o", str(path)]) == 0
    assert texts(path.read_bytes()) >= ticks | {"<b>R&D</b>"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--limits 1 0 0 1", "less than"),
        ("--limits -inf 0 0 1", "finite"),
        ("--limits 0 1e-30 0 1", "too close"),
        ("--limits -1e308 1e308 0 1", "too far"),
        ("--log 1 --limits 0 100 0 1", "log axis"),
        ("--limits 35 50 15 20 --preset column --key inside", "every corner"),
        ("--mm 5 80", "30 to 500"),
        ("--font-size nan", "4 to 48"),
        ("--preset column --font-size 30", "too little room"),
        ("--preset column --size 300 300", "not both"),
    ],
)
def test_bad_values_are_refused(tmp_path, capsys, flags, cause):
    assert main(["plot", "penguins", *flags.split(), "-o", str(tmp_path / "p.svg")]) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_project_brings_its_probe_and_what_it_compares():
    document = blobs()
    probe = tuple(document.X[document.labels == 1].mean(axis=0))
    written = texts(
        plot(Project(document, Look("compare"), None, probe, Panels(compared="kernel")))
    )
    assert "Linear" in written
    assert any(text.startswith("→") and text.endswith("B") for text in written)


def test_a_comparison_does_not_give_a_hidden_solution_away(tmp_path, capsys):
    document = blobs(classes=2).with_settings(kernel="linear")
    path = tmp_path / "p.svmgui"
    path.write_text(project_text(Project(document, Look(line=OwnLine((0, 0), (1, 1))))))
    assert main(["plot", str(path), "--view", "compare", "-o", str(tmp_path / "p.svg")]) == 1
    assert "hidden" in capsys.readouterr().err


def test_the_estimator_takes_the_same_choices(tmp_path):
    document = blobs()
    svm = svmgui.SVM().fit(document.X, document.labels)
    svm.plot(preset="column", title="Blobs", limits=np.array([-70, 70, -1, 1])).save(
        tmp_path / "p.pdf"
    )
    (page,) = PdfReader(tmp_path / "p.pdf").pages
    assert page.mediabox.width == 241
    assert {"Blobs", "−50"} <= set(page.extract_text().split())
    with pytest.raises(SvmguiError, match="four finite numbers"):
        svm.plot(limits="wide")
