"""What programs read is the same in every language."""

import re

import pytest

from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import fit_document
from svmgui.document.history import Origin, Work
from svmgui.document.project import Home, Project, parse_project, project_text
from svmgui.document.recipes import SHELLS, Source, as_command, as_python
from svmgui.document.rows import points_csv, points_libsvm, with_table_to_classify
from svmgui.document.samples import sample_document, samples
from svmgui.evaluation.validation import cross_validate
from svmgui.exports.formats import MODEL_FORMATS, PAGE, export_model, refusal
from svmgui.exports.rows import classified_csv
from svmgui.features.evaluate.figures import measure_folds, out_of_fold_csv
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import in_english, joined, speaking, tr
from svmgui.runtime.watch import Watch
from svmgui.tables import read_points, read_table
from svmgui.tables.matching import rows_to_classify
from tests.problems import blobs

CHINESE = re.compile("[\u4e00-\u9fff]")


def untidy_table():
    """With a title, a constant, classes that look alike, no label, gaps, a long row and a total."""
    X, labels = blobs(40, 2)
    rows = [
        f"{x:.3f},{y:.3f},{x * y:.3f},7,{('Oak', 'oak')[k]}"
        for (x, y), k in zip(X, labels, strict=True)
    ]
    odd = ["1.5,2.5,0.5,7,", *["NA,2.5,0.5,7,oak"] * 11, "1,5,2.5,0.5,7,oak", "Total,,,,"]
    return "\n".join(["Leaves", "a,b,c,site,class", *rows, *odd]).encode()


def everything_written(folder, axes):
    """By name, and the caption as it is shown."""
    folder.mkdir()
    watch = Watch()
    points = read_points(untidy_table(), features=["a", "b"] if axes == "columns" else "all")
    document = document_of(points, Settings(axes=axes))
    source = Source(folder.parent / "leaves.csv", {"features": "all"}, document)
    more = read_table(b"a,b,c\n1.5,2.5,0.5\n0.5,?,1.5\n1.5,2.5,3.5,4.5\n900.5,1.5,2.5\n")
    rows, _ = rows_to_classify(more, document.feature_names, document.plane)
    document = with_table_to_classify(document, rows, "more.csv")
    if axes == "columns":
        document = document.added(document.X[:1] + 0.1, 0)  # a point that has no line
    fit = fit_document(document, watch).calibrated(watch)
    project = Project(document, caption=joined(*points.notes))
    written = {
        "project": project_text(project),
        "autosave": project_text(project, Home(tr(samples()["xor"].title))),
        "points": points_csv(document),
        "libsvm": points_libsvm(document)[0],
        "classified": classified_csv(fit.classified, watch),
        "out of fold": out_of_fold_csv(
            document, measure_folds(document, cross_validate(fit.data, fit.model.settings), watch)
        ),
        "python": as_python(document, source),
        **{shell: as_command(document, source, shell) for shell in SHELLS},
    }
    for extension in MODEL_FORMATS.keys() - {PAGE}:  # a page is for people, and has a picture
        if not refusal(fit.model.settings, 2, extension):
            export_model(fit.model, folder / f"model{extension}")
    return written | {file.name: file.read_bytes() for file in folder.iterdir()}, project.caption


@pytest.mark.parametrize("axes", ["columns", "principal", "learned"])
def test_all_that_is_written_is_the_same_in_chinese(tmp_path, axes):
    english, english_caption = everything_written(tmp_path / "en", axes)
    with speaking("zh"):
        chinese, chinese_caption = everything_written(tmp_path / "zh", axes)
    assert chinese == english
    assert "已跳过 12 行" in chinese_caption and "Skipped 12 rows" in english_caption
    assert "No prediction: 4 cells in place of 3" in chinese["classified"]
    assert {"model.json", "model.py", "model.onnx"} <= chinese.keys()
    assert ("model.model.labels.csv" in chinese) == (axes == "columns")


def test_only_a_samples_own_caption_is_translated_and_it_is_stored_in_english():
    sample = samples()["xor"]
    document = sample_document(sample)
    work = Work(sample.title, document)
    with speaking("zh"):
        shown = Origin(work, document, sample.caption).caption_for(document)
        stored = project_text(Project(document, caption=shown))
        assert tr("Votes") != "Votes" == Origin(work, document, "Votes").caption_for(document)
    assert CHINESE.search(shown)
    assert parse_project(stored.encode()).caption == sample.caption


@pytest.mark.parametrize(
    "content", [b"", b"a,b,c\np,q,r\n", b"%PDF-1.4", b"\x93NUMPY", b"a,b,class\n1,2,\n3,4,\n"]
)
def test_a_refusal_of_a_table_is_translated_and_keeps_its_english(content):
    with pytest.raises(SvmguiError) as english:
        read_points(content)
    with speaking("zh"), pytest.raises(SvmguiError) as chinese:
        read_points(content)
    assert CHINESE.search(str(chinese.value))
    assert in_english(chinese.value) == str(english.value)
