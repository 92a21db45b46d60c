import numpy as np
from pypdf import PdfReader

from svmgui.cli import main
from svmgui.plot.scene import ruling


def test_a_journal_figure_names_its_unnamed_axes(qapp, tmp_path):
    path = tmp_path / "moons.pdf"
    assert main(["plot", "moons", "-o", str(path), "--preset", "column"]) == 0
    text = "".join(PdfReader(path).pages[0].extract_text().split())
    assert "x₁" in text
    assert "x₂" in text


def test_no_class_is_ruled_on_a_slant_as_ties_are():
    rulings = [ruling(style, 15, 15, 15 / 7) for style in range(7)]
    assert len({each.tobytes() for each in rulings}) == 7
    for each in rulings:
        crossing = np.argmax(each.sum(axis=0) + each.sum(axis=1))
        assert not np.delete(np.delete(each, crossing, 0), crossing, 1).any()
