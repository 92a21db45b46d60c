"""Run from outside the checkout: the installed svmgui opens its samples and does its main job."""

import os
import time
from pathlib import Path

os.environ |= {
    "QT_QPA_PLATFORM": "offscreen",
    "XDG_CONFIG_HOME": str(Path.cwd()),
    "XDG_DATA_HOME": str(Path.cwd()),
}

import svmgui
from svmgui.cli import main
from svmgui.document.samples import samples
from svmgui.features.lessons.course import COURSE
from svmgui.gui.language import switch_language
from svmgui.gui.launch import application
from svmgui.gui.window import Window

assert Path(__file__).resolve().parents[1] != Path(svmgui.__file__).parents[1]
app, window = application(), Window()
window.show()
assert not window.windowIcon().pixmap(32).isNull()
assert not window.commands.actions["export"].icon().pixmap(16).isNull()
for sample in samples().values():
    window.opening.open_sample(sample)
    while not window.idle:
        app.processEvents()
        time.sleep(0.005)
    assert window.results.current.score.value > 0.9, sample.name
window.close()
switch_language("zh")
window = Window()
window.show()
window.opening.open_lesson(COURSE["margins"])
while not window.idle:
    app.processEvents()
    time.sleep(0.005)
assert "间隔" in window.windowTitle(), window.windowTitle()
window.close()
switch_language("en")
assert main(["slides", "exercises", "-o", "slides.pdf", "--language", "zh"]) == 0
assert main(["train", "penguins", "-o", "penguins.json"]) == 0
assert svmgui.load_model("penguins.json").predict([[47, 14]])[0] == "Gentoo"
assert main(["export", "penguins.json", "-o", "penguins.html"]) == 0
print("The installed svmgui works.")
