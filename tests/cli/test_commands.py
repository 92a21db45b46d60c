import io
import os
import shlex
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmgui import SVM, __version__, load_model, read_points
from svmgui.cli import main
from svmgui.document.document import lettered_document
from svmgui.document.project import Project, project_text
from svmgui.document.samples import samples
from svmgui.exports.rows import csv_text
from tests.problems import blobs

SVMGUI = [sys.executable, "-m", "svmgui"]


def test_train_gives_the_model_that_the_api_does(run, tmp_path):
    X, y = blobs(60, 3)
    (tmp_path / "d.csv").write_text(csv_text(["id", "kind", "u", "v"], [range(60), y, *X.T]))
    done = run(
        "train d.csv -o m.json --x v --y 3 --label kind --kernel poly -C 2 "
        "--degree 2 --strategy dag --class-weight 1=3 --no-standardize"
    )
    svm = SVM(
        kernel="poly", C=2, degree=2, strategy="dag", class_weight={1: 3}, standardize=False
    ).fit(X[:, ::-1], y)
    assert (load_model("m.json").predict_proba(X) == svm.predict_proba(X)).all()
    assert f"training accuracy  {svm.score(X[:, ::-1], y, 1 + 2 * (y == 1)):.1%}" in done.out
    assert "cross-validated" in done.out
    run("export m.json -o m.py")
    assert "def predict_proba" in (tmp_path / "m.py").read_text("utf-8")


def test_predict_keeps_every_row_and_needs_no_compiler(run):
    run("train iris -o m.json")
    code = "import sys; from svmgui.cli import main; main(['predict', 'm.json', '-']); "
    code += "assert 'numba' not in sys.modules"
    table = "petal width (cm);petal length (cm)\n0,2;1,4\n?;3\n2,2;6,1\n"
    done = subprocess.run(
        [sys.executable, "-c", code], input=table, capture_output=True, text=True, check=True
    )
    found = pd.read_csv(io.StringIO(done.stdout))
    assert found["predicted"].fillna("").tolist() == ["setosa", "", "virginica"]
    assert found.iloc[[0, 2], 3:].to_numpy() == pytest.approx(
        load_model("m.json").predict_proba([[1.4, 0.2], [6.1, 2.2]]), abs=1e-12
    )


@pytest.mark.parametrize("name", samples())
def test_every_sample_is_listed_read_and_trained(run, tmp_path, name):
    assert name in run("samples").out
    (tmp_path / "again.csv").write_text(run(f"points {name}").out)
    assert (read_points("again.csv").X == read_points(samples()[name].path).X).all()
    run(f"train {name} -o m.json")
    assert load_model("m.json").get_params().items() >= samples()[name].settings.items()


def test_a_project_serves_as_data(run, tmp_path):
    (tmp_path / "p.svmgui").write_text(project_text(Project(lettered_document(*blobs(12, 2)))))
    run("train p.svmgui -o m.json")
    found = pd.read_csv(io.StringIO(run("predict m.json p.svmgui").out))
    assert found[["x", "y"]].to_numpy() == pytest.approx(blobs(12, 2)[0])
    assert "--x is for a table" in run("points p.svmgui --x 2", status=1).err
    (tmp_path / "far.csv").write_text("x,y,class\n1.7e308,0,a\n-1.7e308,1,b\n")
    assert "too large" in run("train far.csv", status=1).err


def test_a_project_may_come_on_standard_input_and_has_named_columns(run, monkeypatch):
    document = replace(lettered_document(*blobs(12, 2)), columns=("u", "v", "class"))

    def piped(document, line, status=0):
        content = io.BytesIO(project_text(Project(document)).encode())
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(content))
        return run(line, status)

    assert "12 in 2 classes" in piped(document, "train - -o m.json").out
    swapped = replace(document, X=document.X[:, ::-1], columns=("v", "u", "class"))
    assert piped(swapped, "predict m.json -").out == piped(document, "predict m.json -").out
    other = replace(document, columns=("v", "w", "class"))
    assert "lack the model's columns 'u'." in piped(other, "predict m.json -", status=1).err


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("{", "// notes\n{", 1), ("{", "```json\n{", 1), ("{", "", 2), ('"format"', "format", 2)],
)
def test_a_slip_in_a_project_is_called_damage(run, tmp_path, old, new, line):
    text = project_text(Project(lettered_document(*blobs(12, 2))))
    (tmp_path / "p.svmgui").write_text(text.replace(old, new, 1))
    said = run("train p.svmgui", status=1).err
    assert "project file is damaged" in said
    assert f"line {line}," in said


def test_values_may_start_with_a_dash(run, tmp_path):
    X, y = blobs(30, 2)
    (tmp_path / "d.csv").write_text(csv_text(["x", "y", "class"], [*X.T, 2 * y - 1]))
    done = run("train d.csv -o m.json --class-weight -1=2 --coef0 -1e-1 --scaling -1,0,1,1")
    svm = load_model("m.json")
    assert (svm.class_weight, svm.coef0, svm.mean_[0]) == ({-1: 2}, -0.1, -1)
    weighted = svm.score(X, 2 * y - 1, np.where(y, 1, 2))
    assert f"training accuracy  {weighted:.1%} (weighted)" in done.out


def test_a_far_point_is_named_by_its_line(run, tmp_path):
    X, y = blobs(60, 2)
    X[20, 1] = 9999
    (tmp_path / "d.csv").write_text(csv_text(["x", "y", "class"], [*X.T, y]))
    assert ", 9999) on line 22 is far" in run("train d.csv").err


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names of any bytes, and sh")
@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        (r"train xor -o $(printf 'caf\351.json')", 0, ""),
        ("train xor >&-", 1, "svmgui: The standard output is closed.\n"),
        ("train - <&-", 1, "svmgui: The standard input is closed.\n"),
        ("plot xor -o p.svg >&- 2>&-", 0, ""),
    ],
)
def test_odd_names_and_closed_streams(tmp_path, line, status, said):
    done = subprocess.run(
        f"{shlex.join(SVMGUI)} {line}", shell=True, cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (status, said)


def test_compare_sweeps(run):
    heading, *rows, _ = run("compare moons --by C --kernel rbf").out.splitlines()
    assert heading.endswith("margin width")
    widths = [float(row.split()[-1]) for row in rows]
    assert len(widths) == 6
    assert widths == sorted(widths, reverse=True)
    assert run("compare moons").out.startswith("kernel ")


def test_compare_and_tune(run):
    _, *lines, baseline = run("compare four-classes").out.splitlines()
    assert baseline == "Always naming the largest class gives 25.0%."
    rows = [line.split() for line in lines]
    assert [row[:2] for row in rows] == [
        ["ovr", "4"],
        ["vote", "6"],
        ["eliminate", "6"],
        ["dag", "6"],
        ["weston-watkins", "4"],
    ]
    assert "hinge loss only" in run("compare iris --by loss --strategy weston-watkins").out
    assert "Best: -C 10 --gamma 1 (" in run("tune moons -C 0.01 10 --gamma 0.001 1").out


@pytest.mark.parametrize(
    ("view", "name", "start"),
    [
        ("regions", "p.svg", b"<?xml"),
        ("probability", "p.pdf", b"%PDF"),
        ("compare", "p.PNG", b"\x89PNG"),
    ],
)
def test_plot_needs_no_display(tmp_path, view, name, start):
    bare = {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run(
        [*SVMGUI, "plot", "iris", "-o", tmp_path / name, "--view", view],
        env=bare,
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("train missing.csv", "missing.csv"),
        ("train iris -C 0", "C must be"),
        ("train iris --kernel gauss", "invalid choice"),
        ("train iris -o m.txt", "must end in"),
        ("train iris -o m.model --strategy dag", "cannot express"),
        ("train iris --class-weight rose=2", "'rose'"),
        ("train xor --kernel linear -C inf", "cannot be separated"),
        ("train iris -o nowhere/m.json", "nowhere"),
        ("predict iris iris", "iris"),
        ("trian", "no file, sample, lesson or command"),
    ],
)
def test_a_refusal_is_one_line(run, tmp_path, line, words):
    done = run(line, status=1)
    assert words in done.err
    assert (len(done.err.splitlines()), done.out, list(tmp_path.iterdir())) == (1, "", [])


def test_help_and_version(capsys):
    for line in ("--version", "--help", "train --help", "tune --help"):
        with pytest.raises(SystemExit, match="0"):
            main(line.split())
    printed = capsys.readouterr().out
    assert printed.startswith(f"svmgui {__version__}\n")
    assert "(default: 0.5)" in " ".join(printed.split())


@pytest.mark.skipif(sys.platform != "linux", reason="X11")
def test_without_a_display_it_says_what_to_do():
    bare = {
        key: value
        for key, value in os.environ.items()
        if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"
    }
    done = subprocess.run(SVMGUI, env=bare, capture_output=True, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "no display" in done.stderr
    code = "import sys; sys.modules['PySide6.QtSvg'] = None; "
    code += "from svmgui.cli import main; sys.exit(main([]))"
    assert (
        "apt-get install libegl1"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_long_work_shows_a_bar_and_stops_on_ctrl_c(tmp_path):
    import termios

    X, y = blobs(200_000, 2)
    np.savetxt(tmp_path / "big.txt", np.column_stack([X, y]), "%.4f")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [
        *SVMGUI,
        "train",
        tmp_path / "big.txt",
        "--kernel",
        "sigmoid",
        "-o",
        tmp_path / "m.json",
    ]
    with subprocess.Popen(
        command, stderr=terminal, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        os.close(terminal)
        seen = b""
        while b"%|" not in seen:
            seen += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        while b"Interrupted" not in seen:
            seen += os.read(screen, 1000)
    os.close(screen)
    assert (process.returncode, b"Traceback" in seen, (tmp_path / "m.json").exists()) == (
        130,
        False,
        False,
    )


def test_flags_read_a_chinese_keyboards_numbers(run):
    run("train moons -o m.json -C ２ --gamma 0。5 --coef0 －1 --scaling 0，－1，1，1")
    svm = load_model("m.json")
    assert (svm.C, svm.gamma, svm.coef0, svm.mean_[1]) == (2, 0.5, -1, -1)
    run("train moons -o m.json --class-weight A=2。5 --min-recall B=0。9")
    svm = load_model("m.json")
    assert (svm.class_weight, svm.min_recall) == ({"A": 2.5}, ("B", 0.9))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("m.model.labels.csv", "train m.model.labels.csv -o m.model"),
        ("m.model.range", "train moons --test m.model.range -o m.model"),
        ("m.py", "export m.py -o m.py"),
        ("d.csv", "evaluate d.csv -o ./d.csv"),
        ("d.svg", "plot d.svg -o d.svg"),
        ("d.pdf", "report moons --test d.pdf -o d.pdf"),
    ],
)
def test_no_command_replaces_a_file_that_it_read(run, tmp_path, name, line):
    run("train moons -o m.json")
    text = (tmp_path / "m.json").read_text() if "export" in line else run("points moons").out
    (tmp_path / name).write_text(text)
    assert "is the file that was read" in run(line, 1).err
    assert (tmp_path / name).read_text() == text


@pytest.mark.parametrize(
    ("words", "wanted"), [("--help", []), ("predict m.json d.csv", ["svmgui.cli.predict"])]
)
def test_no_other_command_and_no_feature_is_imported(run, words, wanted):
    run("train iris -o m.json")
    Path("d.csv").write_text("1.4,0.2\n")
    code = """
import atexit, sys
from svmgui.cli import main
starts = "svmgui.features.", "svmgui.cli.commands", "svmgui.cli.predict", "svmgui.cli.train"
atexit.register(lambda: print([name for name in sys.modules if name.startswith(starts)]))
sys.exit(main())
"""
    command = [sys.executable, "-c", code, *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == str(wanted)


def test_an_index_that_a_libsvm_test_file_omits_is_a_column_of_zeros(capsys, run):
    Path("train.txt").write_text("".join(f"{k % 2} 1:{k % 2}.{k} 2:{k} 3:.{k}\n" for k in range(9)))
    Path("short.txt").write_text("0 1:0.2 2:3\n1 1:1.4 2:5\n")
    Path("full.txt").write_text("0 1:0.2 2:3 3:0\n1 1:1.4 2:5 3:0\n")
    reports = []
    for name in ("short.txt", "full.txt"):
        assert main(["train", "train.txt", "--features", "1", "2", "3", "--test", name]) == 0
        reports.append(capsys.readouterr().out)
    assert reports[0] == reports[1]
    assert "(of 2 points)" in reports[0]


@pytest.mark.parametrize(
    "line, said",
    [
        ("train moons --kernel linear --gamma 0.5", "--gamma has no effect with --kernel linear."),
        ("train moons --kernel rbf --formula x1*z1", "--formula has no effect with --kernel rbf."),
        (
            "tune moons --kernel linear -C 1 --gamma 1 2",
            "--gamma has no effect with --kernel linear.",
        ),
        ("evaluate moons --no-probability", "--no-probability has no effect, except in train."),
        ("compare moons --by C -C 3", "-C has no effect, since that setting is compared."),
        ("points moons --min-recall A=0.9", "--min-recall has no effect on the points."),
        ("compare moons --by kernel --degree 2", None),
        ("train moons --kernel poly --degree 2 --coef0 2 --gamma 1", None),
    ],
)
def test_a_flag_without_effect_gets_a_note(line, said, capsys):
    assert main(line.split()) == 0
    notes = [note for note in capsys.readouterr().err.splitlines() if "no effect" in note]
    assert notes == ([said] if said else [])
