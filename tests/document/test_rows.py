"""Rows keep their identity, and those with no label stay out of every fit."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from svmgui import SvmguiError, read_points
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.history import Origin, State, Work
from svmgui.document.project import Project, parse_project, project_text
from svmgui.document.rechoosing import own_reading, rechoose_own
from svmgui.document.rows import points_csv, points_libsvm, with_unknown_class
from tests.rows import stars


def opened(**settings):
    return document_of(read_points(stars().encode(), features="all"), Settings(**settings))


def stored(document):
    return parse_project(project_text(Project(document)).encode()).document


def test_cells_follow_their_points_through_edits_and_a_project():
    test = read_points(b"type,temp,size,mass,lab\nA,1100,0.5,0.1,Oslo\n", features=[2, 3, 4])
    document = opened(axes="pair").removed(np.array([0, 1])).with_test_points(test)
    document = stored(document.added(np.array([[1.0, 1.0]]), 0))
    titles = [document.row_title(row) for row in (0, 1, 42, 43)]
    assert titles == ["<i>s2</i>", "<i>s4</i>", "line 2", "point 44"]
    cells = document.other_cells()
    assert (cells["remark"][:2], cells["lab"][-3:]) == (["r2", "r4"], ["", "Oslo", ""])
    assert document.lines[:2].tolist() == [4, 6]
    assert (document.lines[42], document.cells.lines[42]) == (0, 2)  # it is of another file
    assert {*cells, *document.feature_names} >= {"temp", "size", "mass"}
    assert document.unlabelled.features.shape == (1, 2)
    assert "s0<" not in project_text(Project(document))


def test_exported_points_are_in_the_users_units():
    document = opened(axes="learned", log=("temp",))
    expected = pd.read_csv(io.StringIO(stars())).dropna().reset_index(drop=True)
    found = pd.read_csv(io.StringIO(points_csv(document)))
    pd.testing.assert_frame_equal(found[expected.columns], expected, check_dtype=False)
    first = expected.iloc[0]
    features = f" 1:{first.temp:.1f} 2:{first['size']} 3:{first.mass}"
    assert points_libsvm(document)[0].splitlines()[0].endswith(features)


def test_an_unknown_class_has_no_part_in_the_plane_and_follows_a_new_one():
    document = opened(axes="learned")
    document = stored(with_unknown_class(document, document.index_of("odd")))
    known = "".join(line for line in stars().splitlines(True) if ",odd," not in line)
    alone = document_of(read_points(known.encode(), features="all"), Settings(axes="learned"))
    assert pytest.approx(alone.X) == document.X
    cells = document.unlabelled.cells.by_name()
    assert list(cells) == ["star", "temp", "size", "mass", "type", "remark"]
    assert cells["type"] == ["", "odd", "odd", "odd", "odd"]
    pair = document.with_axes(axes="pair")
    assert (pair.unlabelled_places == pair.unlabelled.features[:, pair.plane.pair]).all()


@pytest.mark.parametrize("cells", [["a"], [1] * 44, "x" * 44])
def test_damaged_cells_are_refused(cells):
    fields = json.loads(project_text(Project(opened(axes="pair"))))
    fields["cells"]["columns"][0]["cells"] = cells
    with pytest.raises(SvmguiError, match="damaged"):
        parse_project(json.dumps(fields).encode())


def test_choosing_columns_again_gives_a_loaded_test_point_no_line_of_the_training_table():
    test = read_points(b"type,temp,size,mass\nA,1100,0.5,0.1\n", features=[2, 3, 4])
    document = opened(axes="pair").with_test_points(test)
    reading = own_reading(document)
    state = State(document, Origin(Work("stars", None), document))
    chosen = rechoose_own(state, reading, reading).document
    assert (chosen.lines[0], chosen.lines[-1], chosen.cells.lines[-1]) == (2, 0, 2)
