import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pypdf import PdfReader
from sklearn.svm import SVC

from svmgui.cli import main
from svmgui.document.fit import fit_document
from svmgui.document.lesson import Lesson
from svmgui.document.project import project_at
from svmgui.features.lessons.course import COURSE
from svmgui.features.report.paper import report_of
from svmgui.runtime.watch import Watch


@pytest.fixture(autouse=True)
def _in_a_folder(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pages_of(path="out.pdf"):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def letters_on(page):
    """Where a paragraph goes on, Qt also draws the line before, above the edge of the paper."""
    texts = []

    def note(text, matrix, place, *_):
        if place[5] * matrix[3] + matrix[5] < page.mediabox.top:
            texts.append(text)

    page.extract_text(visitor_text=note)
    return "".join("".join(texts).split())


def report_on(project, folder):
    report = report_of(project, fit_document(project.document, Watch()), "Mine", Watch())
    (folder / "out.pdf").write_bytes(report.as_pdf())
    return pages_of()


def test_a_table_gets_one_a4_page_with_its_test_score(tmp_path):
    labels = np.arange(120) % 2
    X = np.random.default_rng(0).normal(size=(120, 2)) + labels[:, None]
    rows = np.column_stack([X, labels])
    for name, part in (("train.csv", rows[:80]), ("test.csv", rows[80:])):
        np.savetxt(name, part, ["%.17g", "%.17g", "%d"], ",", header="u,v,class", comments="")
    flags = "--test test.csv --kernel linear -C 2 --no-standardize"
    assert main(f"report train.csv -o out.pdf {flags}".split()) == 0
    (text,) = pages_of()
    expected = SVC(kernel="linear", C=2).fit(X[:80], labels[:80]).score(X[80:], labels[80:])
    assert f"Test accuracy {expected:.1%}" in text
    assert "C = 2" in text
    box = PdfReader("out.pdf").pages[0].mediabox
    assert (round(box.width), round(box.height)) == (595, 842)


def test_the_source_is_never_written_over(tmp_path, capsys):
    table = "x,y,class\n0,0,a\n1,1,b\n"
    (tmp_path / "odd.pdf").write_text(table)
    assert main(["report", "odd.pdf", "-o", "odd.pdf"]) == 1
    assert main(["report", "moons", "-o", "out.png"]) == 1
    assert "must end in .pdf" in capsys.readouterr().err
    assert (tmp_path / "odd.pdf").read_text() == table


def test_an_unanswered_question_is_not_given_away():
    assert main(["report", "exercises", "-o", "out.pdf"]) == 0
    (text,) = pages_of()
    assert text.count("Not answered.") == 10
    for solution in ("The best line has", "One solution", "Support vectors"):
        assert solution not in text


def test_a_whole_sheet_of_answers_fits_on_one_page(tmp_path):
    project = COURSE["exercises"].project()
    answers = ["2 0 2 4", "2 4 4", "2 5 6", "2 0 2 0 4 0", "1 1 1 1", "1 5", "0 1 0 0 1", "1 1 1"]
    steps = [
        step._replace(answer=tuple(answer.split()))
        for step, answer in zip(project.lesson.steps, [*answers, "A", "C"], strict=True)
    ]
    (text,) = report_on(project._replace(lesson=Lesson(tuple(steps), "One.\nTwo.")), tmp_path)
    assert text.count("Right.") == 2
    assert text.count("Not yet.") == 8


def test_long_notes_go_on_to_further_pages_whole(tmp_path):
    words = [f"word{k}" for k in range(2000)]
    project = COURSE["exercises"].project()._replace(lesson=Lesson((), " ".join(words)), place=None)
    with ThreadPoolExecutor() as worker:  # as in the window, where Qt must not start a timer
        pages = worker.submit(report_on, project, tmp_path).result()
    assert len(pages) > 1
    assert "".join(map(letters_on, PdfReader("out.pdf").pages)).endswith("Notes" + "".join(words))


@pytest.mark.parametrize("hidden", [True, False])
def test_a_wrong_answer_is_reported_without_the_solution(tmp_path, hidden):
    lesson = COURSE["exercises"].project().lesson
    lesson = lesson.with_step(1, lesson.steps[1]._replace(answer=("1", "1", "1")))
    project = project_at(lesson, 1)
    (text,) = report_on(project._replace(look=project.look._replace(hidden=hidden)), tmp_path)
    assert "Not yet." in text
    assert "The best line has" not in text
    assert "Cross-validated" not in text
    assert re.search(r"Name: _+ ?Date: \d{4}-\d\d-\d\d", text)


def test_markup_in_a_name_or_in_the_notes_is_printed_as_typed(tmp_path):
    notes = '</td></table><img src="x.png"> &amp; <!-- <b>bold</b>'
    project = COURSE["exercises"].project()._replace(lesson=Lesson((), notes), place=None)
    report = report_of(project, fit_document(project.document, Watch()), "<i>Mine", Watch())
    (tmp_path / "out.pdf").write_bytes(report.as_pdf())
    (text,) = pages_of()
    assert "<i>Mine Name" in text
    assert text.endswith(notes)


def test_no_heading_is_left_alone_at_the_foot_of_a_page(tmp_path):
    project = COURSE["exercises"].project()
    report = report_of(project, fit_document(project.document, Watch()), "Mine", Watch())
    report = report._replace(picture=lambda painter: None)
    ends = set()
    for height in range(680, 860, 6):
        (tmp_path / "out.pdf").write_bytes(report._replace(picture_height=height).as_pdf())
        ends.add(pages_of()[0].split()[-1])
    assert len(ends) > 4  # the break has moved through the sections
    assert not ends & {"Settings", "Figures", "Answers"}
