import os
import subprocess
import sys

import pytest
from pypdf import PdfReader

from svmgui.cli import main
from svmgui.document.lesson import Lesson
from svmgui.document.look import Look, OwnLine, Panels
from svmgui.document.project import Project, project_at, project_text
from svmgui.features.lessons.course import COURSE
from svmgui.runtime import errand
from svmgui.runtime.watch import Cancelled, Watch
from tests.features.presenting.steps import every_panel, step

SLIDES = "svmgui.features.presenting.slides"


def texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def export(user, lesson, path):
    user.workspace.open(project_at(lesson, 0), "lesson")
    user.start_export("Slides")
    user.name_file(path)


def test_each_step_is_a_page_of_real_text_with_no_controls(user, tmp_path):
    lesson = every_panel()
    export(user, lesson, tmp_path / "all.pdf")
    user.wait()
    assert user.answer().startswith(f"Saved all.pdf in {tmp_path}")
    assert (user.workspace.place, user.workspace.presenting) == (0, False)
    pages = dict(zip((s.title for s in lesson.steps), texts(tmp_path / "all.pdf"), strict=True))
    for number, (title, text) in enumerate(pages.items(), 1):
        assert title in text
        assert f"{number} of {len(pages)}" in text
        assert not any(word in text for word in ("Working", "Play", "Search", "Reset the step"))
    assert "Linear kernel · C = 100" in pages["Points"]
    assert "on margin" in pages["Points"]
    assert "SMO after step 3" in pages["No panel"]
    assert pages["Compare"].count("cross-validated") == 6
    assert "kernel · C = " in pages["Compare"]  # with no γ, which it varies
    first = PdfReader(tmp_path / "all.pdf").pages[0]
    assert first.mediabox.width / first.mediabox.height == pytest.approx(16 / 9)
    assert len(first.images) <= 1  # the regions; points and lines are paths


def test_a_table_shows_every_row_or_says_how_many(user, tmp_path):
    (close_fit,) = (s for s in COURSE["margins"].project().lesson.steps if "KKT" in s.title)
    long = step("Long", "moons", Panels("points"))
    export(user, Lesson((long, close_fit, step("None", "moons", Panels()))), tmp_path / "rows.pdf")
    user.wait()
    first, second, third = texts(tmp_path / "rows.pdf")
    first = first.replace("inside the margin", "")  # of the key
    shown = sum(first.count(role) for role in ("on margin", "inside", "wrong", "outside"))
    assert f"The table shows {shown} of {len(long.screen.document.X)} rows." in first
    assert second.count("0 outside") == 6
    assert "The table shows" not in second + third


def test_what_a_step_hides_stays_hidden(user, tmp_path):
    panels = Panels("learn", "your-line")
    line = OwnLine((-2, 0), (2, 0.5))
    steps = (
        step("Shown", "separable", panels, look=Look(line=line._replace(revealed=True))),
        step("Hidden", "separable", panels, look=Look(line=line)),
        step("Asked", "separable", Panels("points"), look=Look(hidden=True))._replace(
            question="weights"
        ),
    )
    export(user, Lesson(steps), tmp_path / "hidden.pdf")
    user.wait()
    assert ["1.41" in text for text in texts(tmp_path / "hidden.pdf")] == [True, False, False]


def test_a_question_has_what_it_takes_to_answer_it_and_no_answer(user, tmp_path):
    _, weights, *_, elimination = COURSE["exercises"].project().lesson.steps
    steps = (weights._replace(answer=("-1", "2", "-2")), elimination._replace(answer=("A",)))
    export(user, Lesson(steps), tmp_path / "asked.pdf")
    user.wait()
    points, duels = texts(tmp_path / "asked.pdf")
    assert "5 (3, 2) −1" in points
    assert "Hard margin" in points
    assert "Classiﬁer f Margin width" in duels
    assert not any(word in points + duels for word in ("Right", "Check", "w₁", "fractions"))


def test_slow_panels_are_computed_and_nothing_is_left_in_the_home(tmp_path):
    script = """
import sys
from svmgui.gui import late
late.PATIENT_SECONDS = 0
from svmgui.plot.display import check_qt
check_qt(window=False)
from svmgui.features.presenting.slides import slides_bytes
from svmgui.runtime.watch import Watch
from tests.features.presenting.steps import *
slow = Panels("tune"), Panels("evaluate"), Panels("learn", "path")
lesson = Lesson(tuple(step("Slow", "xor", panels) for panels in slow))
open(sys.argv[1], "wb").write(slides_bytes(lesson, "Slow", Watch()))
"""
    home = tmp_path / "empty"
    folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), str(home))
    environment = os.environ | folders | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script, tmp_path / "s.pdf"], env=environment, check=True)
    tune, evaluate, path = texts(tmp_path / "s.pdf")
    assert "Best: C" in tune
    assert "Accuracy" in evaluate
    assert "Margin width" in path
    assert not home.exists()


def test_the_work_reports_its_progress_and_can_be_cancelled():
    def cancel_half_way(stage, fraction):
        if stage == "Making slides" and fraction >= 0.5:
            watch.cancel()

    watch = Watch(cancel_half_way)
    lesson = Lesson((step("One", "xor"), step("Two", "xor")))
    with pytest.raises(Cancelled):
        errand.ask(SLIDES, (lesson, "Two", False), "Making the slides", watch)


@pytest.mark.parametrize(
    ("name", "output", "reason"),
    [
        ("p.svmgui", "s.pdf", "has no steps"),
        ("p.svmgui", "s.png", "must end in .pdf"),
        ("p.pdf", "p.pdf", "is the file that was read"),
    ],
)
def test_the_command_refuses(tmp_path, capsys, name, output, reason):
    text = project_text(Project(step("", "xor").screen.document))
    (tmp_path / name).write_text(text, "utf-8")
    assert main(["slides", str(tmp_path / name), "-o", str(tmp_path / output)]) == 1
    assert reason in capsys.readouterr().err
    assert {path.name: path.read_text("utf-8") for path in tmp_path.glob("*.*")} == {name: text}
