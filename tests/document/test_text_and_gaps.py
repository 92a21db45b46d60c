"""Projects whose rows have text and gaps, and what their exports give away."""

from functools import cache

import numpy as np
import pytest

from svmgui import SvmguiError
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import fit_document
from svmgui.document.project import Project, parse_project, project_text
from svmgui.exports.formats import export_model
from svmgui.runtime.watch import Watch
from svmgui.tables import Points
from svmgui.tables.frames import rows_like, training_rows
from svmgui.tables.rows import Cells, Unlabelled
from tests.exports.test_model_file import edited
from tests.mixed_table import mixed_table

AXES = ["learned", "duels"]


def points_from(X, y, new_rows=None):
    rows, inputs, _ = training_rows(X)
    unlabelled = None
    if new_rows is not None:
        blank = np.full(len(new_rows), "", object)
        features = rows_like(new_rows, inputs, None)
        unlabelled = Unlabelled(features, Cells.blank(len(new_rows)), blank, blank)
    lines = np.arange(len(y)) + 2
    return Points(rows, y, [], (*X.columns, "kind"), lines, None, unlabelled, inputs.text)


@cache
def mixed_document(axes):
    """Whatever is "secret" is in test rows, or in the town, which is the same in all the others."""
    X, y = mixed_table(150, 3)
    X["town"] = "secret town"
    X.loc[:9, "colour"], X.loc[:9, "town"] = 'secret "好"\n\0', "secret village"
    new_rows, _ = mixed_table(30, 3, seed=1)
    document = document_of(points_from(X, y, new_rows), Settings(axes=axes, standardize=True))
    X, y = mixed_table(60, 3, seed=2)
    X.loc[::4, "colour"] = "secret pink"
    return document.with_test(np.arange(150) < 10).with_test_points(points_from(X, y))


@pytest.mark.parametrize("axes", AXES)
def test_a_project_comes_back_whole(axes):
    document = mixed_document(axes)
    text = project_text(Project(document))
    again = parse_project(text.encode()).document
    assert again.inputs == document.inputs
    assert {'secret "好"\n\0', "secret pink"} < set(again.inputs.text[1])
    for part in "X", "features", "labels", "test":
        np.testing.assert_array_equal(getattr(again, part), getattr(document, part))
    rows = document.unlabelled.features
    assert np.isnan(rows).any() and (rows == -1).any() and document.has_gaps
    np.testing.assert_array_equal(again.unlabelled.features, rows)
    rows = np.vstack([rows, document.features])
    before, after = (fit_document(each, Watch()).model for each in (document, again))
    assert np.array_equal(after.values(after.project(rows)), before.values(before.project(rows)))
    assert project_text(Project(again)) == text


@pytest.mark.parametrize("axes", AXES)
@pytest.mark.parametrize("extension", [".json", ".py", ".onnx"])
def test_no_export_holds_a_value_of_the_test_rows_alone(extension, axes, tmp_path):
    path = tmp_path / f"m{extension}"
    export_model(fit_document(mixed_document(axes), Watch()).model, path)
    assert b"amber" in path.read_bytes()
    assert b"secret" not in path.read_bytes() and b"town 1" not in path.read_bytes()


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["plane", "values", 1], {}, "'values' must be a list"),
        (["plane", "values", 1, 0], "red", "'values' must differ"),
        (["plane", "values", 1, -1], ..., "none of its column's 'values'"),
        (["features", 0, 1], 99, "none of its column's 'values'"),
        (["features", 0, 1], 0.5, "none of its column's 'values'"),
        (["unlabelled", "features", 0, 3], 2, "none of its column's 'values'"),
        (["unlabelled", "features", 0, 3], -2, "none of its column's 'values'"),
        (["gaps"], ..., "the field 'gaps' is missing"),
        (["gaps", 0], -1, "'gaps' must be cells of 'features'"),
        (["gaps", 0], 10**6, "'gaps' must be cells of 'features'"),
        (["unlabelled", "gaps", 0], "1", "'gaps' must hold whole numbers"),
    ],
    ids=lambda value: str(value)[:24],
)
@pytest.mark.parametrize("axes", AXES)
def test_damage_is_named(axes, path, value, cause):
    with pytest.raises(SvmguiError, match=f"is damaged: .*{cause}"):
        parse_project(edited(path, value, project_text(Project(mixed_document(axes)))))
