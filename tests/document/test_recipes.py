"""Copied commands, in real shells."""

import pytest

from svmgui import load_model, read_points
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.recipes import Source, as_command
from svmgui.exports.rows import csv_text
from tests.problems import blobs
from tests.shells import paste

# What Windows PowerShell 5.1 does, and PowerShell 7 can be told to.
AS_IN_5_1 = "$OutputEncoding = [Text.Encoding]::ASCII; $PSNativeCommandArgumentPassing = 'Legacy'\n"
CODE = ["$(mkdir ran)", "a\n'@\nmkdir ran\n#", "’; mkdir ran; ‘ ‚‛ “x”", "好瓜 `n %PATH% &"]
QUOTES = ['3" of snow', 'a\\" -o ran', "c d\\", "%PATH% '好' | mkdir ran"]


@pytest.mark.parametrize("in_a_file", [False, True])
@pytest.mark.parametrize("names", [CODE, QUOTES], ids=["code", "quotes"])
@pytest.mark.parametrize(
    ("shell", "preamble"),
    [("shell", ""), ("PowerShell", ""), ("PowerShell", AS_IN_5_1)],
    ids=["sh", "PowerShell", "5.1"],
)
def test_names_reach_the_model_as_text(tmp_path, shell, preamble, names, in_a_file):
    X, y = blobs(24, 4)
    path = tmp_path / "it's 数据 $x.csv"
    path.write_bytes(csv_text(["u", "v", "kind"], [*X.T, [names[k] for k in y]]).encode())
    weights = {name: 2.0 + k for k, name in enumerate(names)}
    document = document_of(read_points(path), Settings()).with_settings(
        C=2.5, class_weight=weights, probability=False
    )
    source = Source(path, {"x": 1, "y": 2, "label": 3}, document) if in_a_file else None
    paste(as_command(document, source, shell), tmp_path, shell, preamble)
    svm = load_model(tmp_path / "model.json")
    assert (sorted(svm.classes_), svm.C, svm.class_weight) == (sorted(names), 2.5, weights)
    assert not (tmp_path / "ran").exists()
