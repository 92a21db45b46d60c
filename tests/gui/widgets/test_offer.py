"""Copying and saving the figures in the tabs."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmgui.document.samples import samples
from svmgui.features import TOPICS
from svmgui.gui import late
from svmgui.gui.widgets.offer import FigureOffer
from svmgui.plot.theme import DARK
from tests.gui.user import (
    click_item,
    open_blobs,
    open_lesson,
    open_named_blobs,
    open_sample,
    right_click,
)


def open_offers(user):
    return {offer.name: offer for offer in user.window.findChildren(FigureOffer) if offer.is_open}


def menu_of(user, name):
    """Presses the figure's button. A widget with two figures has one button, and two submenus."""
    widget = open_offers(user)[name].widget
    first, *others = (offer for offer in open_offers(user).values() if offer.widget is widget)
    user.press(first.button)
    return (
        click_item(QApplication.activePopupWidget(), name)
        if others
        else QApplication.activePopupWidget()
    )


def save(user, name, kind, path):
    click_item(menu_of(user, name), f"Save as {kind}…")
    user.name_file(path)
    user.wait()  # the file is written in the background
    return path


def latex(user, widget):
    click_item(right_click(user, widget), "Copy as LaTeX")
    return QApplication.clipboard().text()


def cells(text):
    lines = [line.removesuffix(r" \\") for line in text.splitlines() if " & " in line]
    return [[cell.strip("$") for cell in line.split(" & ")] for line in lines]


PAGES = {
    "Explain": {"Explanation", "Decision graph"},
    "Points": {"The classifier", "Table of points"},
    "Evaluate": {
        *("Confusion matrix", "Precision and recall", "Probably mislabelled"),
        *("Reliability diagram", "ROC curves"),
    },
    "Tune": {"Scores over the grid", "Scores over C or ν"},
    "losses": {"Losses"},
    "path": {"The path over C"},
    "nu": {"Shares of the points against ν"},
    "smo": {"Primal and dual objective"},
    "kernel-trick": {"Feature space"},
    "gram": {"Gram matrix"},
    "bumps": {"One term over the plane", "Terms of f"},
    "platt": {"Platt's sigmoid"},
}


@pytest.mark.parametrize("page", PAGES)
def test_each_figure_is_saved_alike_in_any_theme_and_size(user, tmp_path, monkeypatch, page):
    monkeypatch.setattr(late, "PATIENT_SECONDS", np.inf)
    open_sample(user, "iris")
    user.workspace.edit(lambda document: document.relabelled(np.array([0]), 2))
    user.workspace.change_settings(kernel="linear", strategy="dag")
    open_lesson(user, page) if page in TOPICS else user.tab(page)
    if page == "Points":
        user.press(user.panel.figures.unfold)
    assert set(open_offers(user)) == PAGES[page]
    user.menu("dark-theme")
    user.wait()
    assert user.workspace.theme is DARK
    for k, name in enumerate(PAGES[page]):
        svg = save(user, name, "SVG", tmp_path / f"{k}.svg")
        tags = [tag.tag.split("}")[1] for tag in ElementTree.parse(svg).iter()]
        assert tags.count("text") >= 4
        assert ("image" in tags) == (name in ("Gram matrix", "One term over the plane"))
        assert not set(re.findall("#[0-9a-f]{6}", svg.read_text("utf-8"))) & {*DARK} - {DARK.panel}
    sizes = []
    for width in (1280, 1024):
        user.window.resize(width, width * 2 // 3)
        user.wait()
        (sheet,) = pypdf.PdfReader(save(user, name, "PDF", tmp_path / f"{width}.pdf")).pages
        sizes.append(sheet.mediabox)
        assert len(sheet.extract_text()) > 20
    assert sizes[0] == sizes[1]


def test_a_chart_is_copied_on_white_and_its_classes_are_in_the_key(user, tmp_path):
    open_named_blobs(user, ["ant", "bee", "<i>cat"])
    user.menu("dark-theme")
    panel = user.tab("Evaluate")
    click_item(right_click(user, panel.roc), "Copy as a picture")
    image = QApplication.clipboard().image()
    assert image.width() > 1500
    assert image.pixelColor(1, 1) == QColor("white")
    svg = ElementTree.parse(save(user, "ROC curves", "SVG", tmp_path / "roc.svg"))
    assert {"ant: area", "bee: area", "<i>cat: area", "false positive rate"} <= {
        (tag.text or "").strip().rstrip(" .0123456789") for tag in svg.iter()
    }


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="needs librsvg")
def test_another_program_draws_a_chart_s_svg_as_the_png_shows_it(user, tmp_path):
    open_sample(user, "homework")
    open_lesson(user, "losses")
    wanted = QImage(str(save(user, "Losses", "PNG", tmp_path / "losses.png")))
    svg = save(user, "Losses", "SVG", tmp_path / "losses.svg")
    command = ["rsvg-convert", "-w", str(wanted.width()), str(svg)]
    drawn = QImage.fromData(subprocess.run(command, capture_output=True, check=True).stdout)

    def area(image, colour):
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        return (np.frombuffer(image.constBits(), np.uint32) == QColor(colour).rgb()).sum()

    for colour in ("#1b5c9e", "#e76300", "#a259d9"):  # of the three losses
        assert area(drawn, colour) == pytest.approx(area(wanted, colour), rel=0.2)
        assert area(wanted, colour) > 1000


def test_the_keyboard_reaches_the_figures(user):
    open_sample(user, "homework")
    user.tab("Points")
    user.keys("Space", on=user.panel.figures.unfold)
    user.keys("Tab", "Space", on=user.panel.copy_formula)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    assert "$f(x_{1}, x_{2}) = 2x_{1} + 2x_{2} - 3$" in QApplication.clipboard().text()


def test_the_confusion_matrix_as_latex_has_the_counts_and_a_right_click_picks_nothing(user):
    open_named_blobs(user, ["*b", "[a", "c&d"])
    panel = user.tab("Evaluate")
    _, *rows = cells(latex(user, panel.confusion))
    assert [name for name, *_ in rows] == ["{*}b", "{[}a", r"c\&d"]
    counts = [[int(count) for count in row] for _, *row in rows]
    assert counts == panel.figures.outcome.confusion.tolist()
    assert not len(user.workspace.selection)


def test_a_long_table_says_where_it_stops_and_a_selection_narrows_it(user):
    open_blobs(user, 1200, 2)
    panel = user.tab("Points")
    text = latex(user, panel.table)
    assert len(cells(text)) == 1 + 40
    assert "The first 40 of 1,200 rows." in text
    user.workspace.select(np.array([3, 700]))
    text = latex(user, panel.table)
    across = sorted(float(row[0]) for row in cells(text)[1:])
    assert across == pytest.approx(sorted(user.document.X[[3, 700], 0]), abs=1e-3)
    assert "The first" not in text


@pytest.mark.parametrize("tab", ["Explain", "Points", "Evaluate", "Tune", "Theory"])
def test_nothing_out_of_date_is_offered(user, monkeypatch, tab):
    monkeypatch.setattr(late, "PATIENT_SECONDS", np.inf)
    open_named_blobs(user, "AB")
    user.tab(tab)
    assert open_offers(user)
    user.workspace.edit(lambda document: document.removed(np.array([0])))
    assert not open_offers(user)
    user.wait()
    assert open_offers(user)


def test_a_hidden_solution_stays_hidden(user, tmp_path):
    open_sample(user, "separable")
    topic = open_lesson(user, "your-line")
    user.press(topic.start)
    user.wait()
    (sheet,) = pypdf.PdfReader(save(user, "Objective", "PDF", tmp_path / "bars.pdf")).pages
    assert sheet.extract_text().rstrip().endswith("?")
    for tab in ("Explain", "Points", "Evaluate", "Tune"):
        user.tab(tab)
        assert not open_offers(user)


def test_export_lists_the_figures_that_are_in_sight(user, tmp_path):
    user.tab("Evaluate")
    user.start_export("Confusion matrix")
    user.name_file(tmp_path / "matrix.png")
    user.wait()
    assert (tmp_path / "matrix.png").read_bytes().startswith(b"\x89PNG")


def test_a_figure_is_never_saved_over_the_source_table(user, tmp_path):
    table = tmp_path / "table.csv"
    table.write_bytes(content := samples()["homework"].path.read_bytes())
    (tmp_path / "link.tex").hardlink_to(table)
    user.drop(table)
    user.tab("Points")
    click_item(menu_of(user, "Table of points"), "Save as LaTeX…")
    dialog = user.dialogs()[0]
    dialog.setOption(dialog.Option.DontConfirmOverwrite)
    user.name_file(tmp_path / "link.tex")
    assert "link.tex" in user.answer()
    assert table.read_bytes() == content


def test_a_copied_formula_is_in_the_columns_names(user, tmp_path):
    table = tmp_path / "people.csv"
    table.write_text("height,age,kind\n1,1,a\n2,1,a\n4,5,b\n5,7,b\n")
    user.drop(table)
    user.workspace.change_settings(kernel="linear")
    user.press(user.tab("Points").figures.unfold)
    user.press(user.panel.copy_formula)
    value = eval(QApplication.clipboard().text(), {"height": 3.0, "age": 2.0})
    assert value == pytest.approx(user.model.values(np.array([[3.0, 2.0]]))[0, 0])
