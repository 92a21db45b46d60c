"""Where Windows differs: fonts, line ends, file names, and programs with no console."""

import os
import subprocess
import sys

import pytest

SVMGUI = [sys.executable, "-m", "svmgui"]
TABLE = 'u,v,kind\n0.0,0.0,好瓜\n1.0,1.0,"two\nlines"\n0.0,1.0,好瓜\n'.encode()
READ_THE_DIALOG = """
import os, sys
from PySide6.QtCore import QTimer
from svmgui import cli
from svmgui.gui.launch import application

def read():
    box = app.activeModalWidget()
    os.write(1, box.text().encode())
    box.accept()

app = application()
QTimer.singleShot(0, read)
{}
"""


def test_a_picture_has_real_letters(tmp_path):
    """Boxes in their place would make the two pictures the same."""
    bare = {name: value for name, value in os.environ.items() if not name.startswith("QT_QPA")}
    for title in ("bd", "db"):
        table = f"{title},v,kind\n0,0,a\n1,1,b\n".encode()
        command = [*SVMGUI, "plot", "-", "-o", tmp_path / f"{title}.png"]
        subprocess.run(command, input=table, env=bare, check=True)
    assert (tmp_path / "bd.png").read_bytes() != (tmp_path / "db.png").read_bytes()


def test_piped_and_stored_tables_come_back_byte_for_byte(tmp_path):
    path = tmp_path / "my 数据" / "西瓜 1.csv"
    path.parent.mkdir()
    path.write_bytes(TABLE)
    assert subprocess.check_output([*SVMGUI, "points", "-"], input=TABLE) == TABLE
    assert subprocess.check_output([*SVMGUI, "points", path]) == TABLE


def test_a_reader_that_leaves_is_no_error():
    pipe = subprocess.PIPE
    with subprocess.Popen([*SVMGUI, "points", "-"], stdin=pipe, stdout=pipe, stderr=pipe) as child:
        child.stdout.close()
        child.stdin.write(b"x,y,class\n0,0,a\n1,1,b\n")
        child.stdin.close()
        assert b"svmgui" not in child.stderr.read()  # in a refusal or a traceback


@pytest.mark.parametrize(
    "start",
    [
        "sys.exit(cli.main_without_console())",
        "sys.stdin = sys.stdout = sys.stderr = None; sys.exit(cli.main())",
    ],
    ids=["launcher", "pythonw"],
)
@pytest.mark.parametrize(
    ("words", "shown"), [(["gone.csv"], b"gone.csv is no file"), (["train", "gone.csv"], b"")]
)
def test_with_no_console_only_the_windows_refusal_is_a_dialog(start, words, shown):
    command = [sys.executable, "-c", READ_THE_DIALOG.format(start), *words]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stdout.partition(b",")[0]) == (1, shown)
