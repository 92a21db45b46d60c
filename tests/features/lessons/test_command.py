from pathlib import Path

import pytest

from svmgui import SvmguiError
from svmgui.cli import main
from svmgui.cli.arguments import parse
from svmgui.document.samples import samples
from svmgui.features.lessons.command import read_lesson
from svmgui.features.lessons.course import COURSE

STORED = Path(__file__).parents[2] / "stored" / "lesson_v2.svmgui"


def test_the_lessons_are_listed(capsys):
    assert main(["lessons"]) == 0
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert names == ["margins", "kernels", "probabilities", "many-classes", "exercises"]


@pytest.mark.parametrize("name", COURSE)
def test_no_lesson_has_the_name_of_a_command_or_a_sample(name):
    assert parse([name]).command == "window"
    assert name not in samples()


def test_a_lesson_is_read_by_name_and_a_file_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project, title = read_lesson("margins")
    assert (project.place, title) == (0, "Margins")
    Path("margins").write_bytes(STORED.read_bytes())
    project, title = read_lesson("margins")
    assert (project.lesson.steps[0].title, title) == ("Three points", "margins")
    with pytest.raises(SvmguiError, match=r"no file or lesson.*kernels"):
        read_lesson("kernel")
    with pytest.raises(SvmguiError, match="not an svmgui project"):
        read_lesson(str(samples()["iris"].path))
