import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmgui import SvmguiError
from svmgui.core.settings import DEFAULTS
from svmgui.document.classes import ClassInfo
from svmgui.document.document import lettered_document
from svmgui.document.fit import fit_document
from svmgui.document.look import Look
from svmgui.document.project import Project, parse_project, project_text
from svmgui.runtime.watch import Watch
from tests.problems import blobs

STORED = Path(__file__).parents[1] / "stored"
VERSION_1 = (STORED / "project_v1.svmgui").read_bytes()


def test_a_version_1_project_opens_whole():
    """The file must never change: it stands for what users have saved."""
    document, look, box, *_ = parse_project(VERSION_1)
    assert document.X.tolist() == [
        [0.1, -2.5],
        [1e-05, 3.0],
        [4.0, 0.30000000000000004],
        [5.0, 5.0],
        [-1.0, 2.0],
    ]
    assert (document.labels.tolist(), document.test.tolist()) == (
        [0, 1, 3, 3, 1],
        [False] * 4 + [True],
    )
    assert document.classes == (
        ClassInfo("10", 2),
        ClassInfo("=1+1", 0, "#008000"),
        ClassInfo("unused", 5),
        ClassInfo("好瓜", 1),
    )
    assert document.columns == ("mass (kg)", "size", "kind")
    assert document.settings.as_dict() == DEFAULTS.as_dict() | {
        "kernel": "poly",
        "C": np.inf,
        "gamma": 0.25,
        "degree": 2,
        "coef0": 1.5,
        "strategy": "eliminate",
        "loss": "hinge",
        "tie_break": "score",
        "class_weight": {"好瓜": 2.0},
        "standardize": ((1.0, 2.0), (3.0, 4.0)),
        "probability": True,
        "tol": 1e-4,
        "seed": 7,
    }
    assert (look, box) == (Look("probability", 3, 1, False, True, False), (2.0, 1.0, 9.0, 8.0))
    assert fit_document(document, Watch()).predicted.tolist() == [0, 1, 2, 2]


def test_numbers_survive_exactly():
    document = lettered_document(*blobs(9000, 30)).with_settings(standardize=True)
    again = parse_project(project_text(Project(document)).encode()).document
    assert (again.X == document.X).all()
    assert (again.labels == document.labels).all()
    assert (again.settings, again.classes) == (document.settings, document.classes)


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 70)
    | st.integers()
    | st.floats()
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(max_examples=500)
@given(st.data(), junk)
def test_a_damaged_project_opens_or_is_refused(data, value):
    fields = place = json.loads(VERSION_1)
    while True:
        key = data.draw(
            st.sampled_from(list(place) if isinstance(place, dict) else range(len(place)))
        )
        if not (isinstance(place[key], dict | list) and data.draw(st.integers(0, 3))):
            break
        place = place[key]
    place[key] = value
    try:
        project = parse_project(json.dumps(fields).encode())
        assert parse_project(project_text(project).encode())[1:] == project[1:]
        fit_document(project.document, Watch())
    except SvmguiError as error:
        assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        ("look", ..., "the field 'look' is missing"),
        ("look focus", 99, "'focus' cannot be 99"),
        ("classes", 3, "'classes' cannot be 3"),
        ("classes 0 colour", "red", "'colour' cannot be 'red'"),
        ("classes 0 style", -1, "'style' cannot be -1"),
        ("columns", ["x"], "'columns' must be a list of 3 values"),
        ("columns 0", 1, "'columns' must hold text"),
        ("plane", "x", "'plane' cannot be 'x'"),
        ("cells id", "nobody", "'id' cannot be 'nobody'"),
        ("unlabelled gaps", ..., "the field 'gaps' is missing"),
    ],
)
def test_a_damaged_field_is_named(path, value, fault):
    fields = place = json.loads((STORED / "project_v2.svmgui").read_bytes())
    *way, last = (int(key) if key.isdigit() else key for key in path.split())
    for key in way:
        place = place[key]
    if value is ...:
        del place[last]
    else:
        place[last] = value
    with pytest.raises(SvmguiError, match=f"is damaged: {fault}"):
        parse_project(json.dumps(fields).encode())


@pytest.mark.parametrize("end", range(0, len(VERSION_1) - 2, 97))
def test_a_cut_project_is_refused(end):
    with pytest.raises(SvmguiError, match="project file"):
        parse_project(VERSION_1[:end])


def test_a_newer_version_is_refused_by_name():
    with pytest.raises(SvmguiError, match="version 99"):
        parse_project(VERSION_1.replace(b'"version": 1', b'"version": 99'))
