import io
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

import svmgui
from svmgui.cli import main
from svmgui.document.duels import duels_of
from svmgui.document.fit import fit_document
from svmgui.document.lesson import Lesson, Step
from svmgui.document.look import Look, Screen
from svmgui.document.project import Project, project_text
from svmgui.evaluation.validation import cross_validate
from svmgui.features.report.paper import report_of
from svmgui.plot.page import page_of
from svmgui.plot.paper.pictures import plot_bytes
from svmgui.runtime import errand
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch
from tests.features.duels.tables import NAMES, tree_document, trees

TITLE = "6 duels on 4 columns, one for each pair of classes"
COUNTED = "counts the duel's mistakes"


def svg_texts(path):
    elements = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(element.itertext()).strip() for element in elements]


def pdf_pages(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def test_the_command_draws_every_duel_with_its_held_out_errors(qapp, tmp_path):
    document = tree_document()
    (tmp_path / "trees.svmgui").write_text(project_text(Project(document)), encoding="utf-8")
    output = tmp_path / "trees.svg"
    assert main(["plot", str(tmp_path / "trees.svmgui"), "--title", "Ours", "-o", str(output)]) == 0
    texts = svg_texts(output)
    assert {TITLE, "Ours", *NAMES} <= set(texts)
    errors = cross_validate(document.training.data, document.settings).duel_errors.tolist()
    assert [int(text) for text in texts if text.isdigit()] == [*filter(None, errors), max(errors)]


def test_the_window_exports_the_triangle_or_else_the_open_duel(user, tmp_path):
    user.workspace.open(Project(tree_document()), "trees")
    user.wait()
    user.export(tmp_path / "all.svg")
    assert TITLE in svg_texts(tmp_path / "all.svg")
    assert COUNTED in " ".join(svg_texts(tmp_path / "all.svg"))
    user.keys(".")
    user.wait()
    user.export(tmp_path / "one.svg")
    texts = set(svg_texts(tmp_path / "one.svg"))
    assert "learned axis 1" in texts
    assert texts & set(NAMES) == {user.document.classes[k].name for k in user.workspace.look.duel}


def test_python_draws_the_triangle_and_claims_no_held_out_errors(tmp_path):
    X, y = trees()
    svm = svmgui.SVM(axes="duels").fit(X, y)
    sizes = []
    for figure, words in (svm.plot(X, y), "training rows"), (svm.plot(), "the support vectors"):
        figure.save(tmp_path / "trees.svg")
        assert TITLE in svg_texts(tmp_path / "trees.svg")
        assert COUNTED not in " ".join(svg_texts(tmp_path / "trees.svg"))
        assert words in " ".join(svg_texts(tmp_path / "trees.svg"))
        sizes.append((tmp_path / "trees.svg").read_text(encoding="utf-8").count("<path"))
    assert sizes[0] > sizes[1]  # all the rows, and then the support vectors alone


@pytest.mark.parametrize("choice", [{"key": "inside"}, {"limits": (0, 1, 0, 1)}])
def test_choices_that_need_one_plot_are_refused(qapp, choice):
    with pytest.raises(SvmguiError, match="duel"):
        plot_bytes(Project(tree_document()), ".png", None, None, Watch(), None, page_of(**choice))


def test_a_page_that_the_texts_would_fill_is_refused(qapp):
    page = page_of(mm=(60, 50), font_size=10, key="none")
    with pytest.raises(SvmguiError, match="too little room"):
        plot_bytes(Project(tree_document(), Look(row=3)), ".png", None, None, Watch(), None, page)


def test_the_report_has_the_whole_models_figures_beside_either_picture(qapp):
    document = tree_document()
    fit = fit_document(document, Watch())
    score = cross_validate(fit.data, fit.model.settings).score
    for look in (Look(), Look(duel=duels_of(document)[2])):
        (page,) = pdf_pages(report_of(Project(document, look), fit, "Trees", Watch()).as_pdf())
        assert str(score) in page
        assert (TITLE in page) == (COUNTED in page) == (look.duel is None)
        assert ("learned axis 1" in page) == (look.duel is not None)


def test_slides_show_a_picked_row_and_an_open_duel():
    document = tree_document()
    looks = [Look(), Look(row=3), Look(duel=duels_of(document)[0])]
    lesson = Lesson(tuple(Step("Trees", "", Screen(document, look), ()) for look in looks))
    content = errand.ask(
        "svmgui.features.presenting.slides", (lesson, "Trees", False), "The slides"
    )
    whole, picked, opened = pdf_pages(content)
    assert TITLE in whole
    assert COUNTED in whole
    assert "point 4, of class ash" in picked
    assert "learned axis 1" in opened
