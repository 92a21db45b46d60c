"""Which of two classes is +1."""

import json

import numpy as np
import pytest

from svmgui.cli import main
from svmgui.core.settings import Settings
from svmgui.document.document import Document, document_of
from svmgui.document.fit import fit_document
from svmgui.document.project import Project, parse_project, project_text
from svmgui.exports.libsvm_model import class_numbers
from svmgui.exports.model_file import model_text, parse_model, read_model
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch
from svmgui.tables import read_points


def table(right, left):
    return f"a,b,class\n3,3,{right}\n4,3,{right}\n1,1,{left}\n0,1,{left}\n".encode()


def document_with(right, left):
    return document_of(read_points(table(right, left)), Settings(kernel="linear"))


def is_right_positive(document):
    return fit_document(document, Watch()).model.values(document.X)[0, 0] > 0


@pytest.mark.parametrize(
    "names",
    [
        *[("+1", "-1"), ("+", "-"), ("Positive", "negative"), ("Yes", "no"), ("TRUE", "false")],
        *[("正例", "负例"), ("正类", "负类"), ("正", "负"), ("是", "否"), ("pos", "rest")],
        *[("ill", "negative"), ("2", "1"), ("10", "9"), ("B", "A")],
    ],
)
def test_the_names_say_which_is_positive(names):
    assert is_right_positive(document_with(*names))
    assert not is_right_positive(document_with(*names).with_signs_swapped())


def test_a_choice_outlasts_a_new_name_but_not_its_class():
    named = Document().renamed(0, "正例")
    assert named.signs == {0: 1, 1: -1}
    chosen = named.with_signs_swapped().renamed(1, "负例")
    assert chosen.signs == {0: -1, 1: 1}
    assert chosen.without_class(1).with_class("other").signs == {0: 1, 1: -1}


def test_a_project_keeps_its_signs():
    document = document_with("正例", "负例")

    def opened(document, **changes):
        fields = json.loads(project_text(Project(document))) | changes
        return parse_project(json.dumps(fields).encode()).document

    assert is_right_positive(opened(document))
    assert not is_right_positive(opened(document.with_signs_swapped()))
    old = opened(document, version=1)
    assert not is_right_positive(old)
    assert not is_right_positive(opened(old))
    with pytest.raises(SvmguiError, match="'positive' cannot be 7"):
        opened(document, positive=7)


def test_a_swapped_model_is_stored_with_its_signs():
    document = document_with("B", "A")
    usual = fit_document(document, Watch()).model
    swapped = fit_document(document.with_signs_swapped(), Watch()).model
    read = parse_model(model_text(swapped).encode())
    assert np.allclose(read.values(document.X), -usual.values(document.X))
    assert read.classes[read.predict(document.X)].tolist() == ["B", "B", "A", "A"]
    assert class_numbers(read.classes) == [2, 1]  # as in a file of the points


def test_the_command_line_sorts_a_tables_classes(tmp_path):
    (tmp_path / "book.csv").write_bytes(table("正例", "负例"))
    main(["train", str(tmp_path / "book.csv"), "-o", str(tmp_path / "model.json")])
    assert read_model(tmp_path / "model.json").classes.tolist() == ["正例", "负例"]
