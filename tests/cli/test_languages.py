"""--language, and what happens where no font has a language's characters."""

import os
import subprocess
import sys
from importlib.resources import files
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QFont, QFontMetricsF

from svmgui.cli import main
from svmgui.cli.arguments import parse
from svmgui.plot.text import drawing_in, line_height, wrapped
from svmgui.runtime.language import current_language

ADVICE = "sudo apt-get install fonts-noto-cjk"
CHINESE_TABLE = "x,y,kind\n0,0,猫\n0,1,猫\n3,0,狗\n3,1,狗\n"
WINDOW = """
import sys
from PySide6.QtWidgets import QMenu, QMessageBox
from svmgui.cli import main
from svmgui.gui import launch
from svmgui.runtime.language import current_language
from tests.gui.user import User

def serve(app, windows):
    (window,) = windows
    window.workspace.told.connect(lambda text, _: print(text))
    User(window)
    print(current_language(), window.findChild(QMenu, "language").title())
    print(*(box.text() for box in window.findChildren(QMessageBox)))
    print("remembered:", launch.remembered_choice() or "nothing", flush=True)
    launch._end_process(app, windows, 0)

launch.serve = serve
main(sys.argv[1:])
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Needs fontconfig and LANGUAGE.")


@pytest.fixture(autouse=True)
def in_a_folder(qapp, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(os.path.abspath, sys.path)))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text(CHINESE_TABLE, "utf-8")
    font = qapp.font()
    yield
    qapp.setFont(font)


@pytest.fixture
def dejavu_alone(tmp_path, monkeypatch):
    fonts = tmp_path / "fonts"
    fonts.mkdir()
    dejavu = files("matplotlib") / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    (fonts / "DejaVuSans.ttf").write_bytes(dejavu.read_bytes())
    config = tmp_path / "fonts.conf"
    config.write_text(f"<fontconfig><dir>{fonts}</dir><cachedir>{fonts}</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(config))


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")


def text_of(path):
    if path.suffix == ".svg":
        return "".join("".join(ElementTree.parse(path).getroot().itertext()).split())
    return "".join("".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.mark.parametrize(
    ("words", "data", "language"),
    [
        ("", None, None),
        ("--language zh", None, "zh"),
        ("margins --language zh", "margins", "zh"),
        ("--language=en margins", "margins", "en"),
    ],
)
def test_the_window_takes_a_language(words, data, language):
    assert vars(parse(words.split())) == {"command": "window", "data": data, "language": language}


@pytest.mark.parametrize("name", ["a.pdf", "a.svg"])
def test_chinese_is_real_text_and_nothing_printed_changes(name, tmp_path, capsys):
    command = ["plot", "pets.csv", "-o", name, "--kernel", "linear", "--title", "文一骨"]
    assert main(command) == 0
    english = capsys.readouterr()
    assert "supportvector" in text_of(tmp_path / name)
    assert main([*command, "--language", "zh"]) == 0
    assert capsys.readouterr() == english
    drawn = text_of(tmp_path / name)
    assert all(text in drawn for text in ("支持向量", "文一骨", "猫", "2/‖w‖=", "标准化后"))
    assert current_language() == "en"


def test_a_report_is_in_the_language_that_is_asked_for(tmp_path):
    assert main(["report", "pets.csv", "-o", "a.pdf", "--language", "zh"]) == 0
    assert all(text in text_of(tmp_path / "a.pdf") for text in ("姓名", "日期", "支持向量"))


def test_a_refusal_stays_english(capsys):
    command = "plot moons -o a.png --view compare --key inside --language zh"
    assert main(command.split()) == 1
    assert capsys.readouterr().err.startswith("svmgui: A comparison's key goes below")


def test_chinese_wraps_within_its_width_and_no_line_starts_with_a_stop():
    text = "支持向量决定了间隔，其余的样本点不起作用。" * 4
    font = QFont()
    font.setPixelSize(24)
    english = line_height(font)
    with drawing_in("zh"):
        assert line_height(font) >= max(
            english, QFontMetricsF(font).boundingRect(text).height() - 1
        )
        for width in range(100, 300, 13):
            lines = wrapped(text, font, width)
            assert "".join(lines) == text
            assert max(map(QFontMetricsF(font).horizontalAdvance, lines)) <= width
            assert not any(line.startswith(("，", "。")) for line in lines)


@on_linux
@pytest.mark.parametrize(
    "command",
    [
        "plot moons --language zh",
        "slides margins --language zh",
        "report moons --language zh",
        "plot moons --title 月亮",
        "plot pets.csv",
        "report pets.csv",
    ],
)
def test_a_command_says_which_font_to_install(dejavu_alone, tmp_path, command):
    done = python("-m", "svmgui", *command.split(), "-o", "a.pdf")
    assert (done.returncode, ADVICE in done.stderr) == (1, True)
    assert not (tmp_path / "a.pdf").exists()


@on_linux
def test_the_window_stays_english_and_says_which_font_to_install(dejavu_alone):
    said = python("-c", WINDOW, "pets.csv", "--language", "zh").stdout
    assert "en Language\n" in said
    assert f"the language zh. Install one (on Debian or Ubuntu: {ADVICE})" in said
    assert f"a name or a text uses. Install one (on Debian or Ubuntu: {ADVICE})" in said


@on_linux
@pytest.mark.parametrize(
    ("system", "flags", "code"),
    [("zh_CN", [], "zh"), ("zh_CN", ["--language", "en"], "en"), ("fr_FR", [], "en")],
)
def test_the_window_follows_the_system_unless_told(monkeypatch, system, flags, code):
    monkeypatch.setenv("LANGUAGE", system)
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    said = python("-c", WINDOW, *flags).stdout
    assert said.startswith(code)
    assert "remembered: nothing" in said
