"""The page, in a real browser."""

import base64
import csv
import io
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage

from svmgui import SVM, load_model
from tests.mixed_table import mixed_table

pytestmark = pytest.mark.filterwarnings("ignore::svmgui.GapWarning")
ODD = ["=1+1", "</script><b>x</b>", 'a"b\tc']


@pytest.fixture
def visit():
    """Open a file. Afterwards, no request may have left the page and no script have failed."""
    if not shutil.which("chromium") and "CI" not in os.environ:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def opened(path, **options):
            options = {"locale": "en-GB", "viewport": {"width": 1200, "height": 900}} | options
            rights = ["clipboard-read", "clipboard-write"]
            page = browser.new_context(permissions=rights, **options).new_page()
            own = path.as_uri(), "data:"
            page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda message: faults.append(message.text))
            page.goto(path.as_uri())
            return page

        yield opened
        browser.close()
    assert faults == []


def blobs():
    y = np.arange(90) % 3
    X = np.array([[10, 1], [14, 1], [12, 30]])[y] * np.exp(
        np.random.default_rng(0).normal(size=(90, 2)) * [0.05, 0.5]
    )
    return pd.DataFrame(X, columns=["<i>length</i>", "mass"]), np.array(ODD)[y]


def shown(page):
    """The class, and the table's votes and probabilities."""
    lines = [line.locator("td").all_text_contents() for line in page.locator("#classes tr").all()]
    votes, chances = ([line[k] for line in lines[1:]] for k in (1, 2))
    name = page.locator("#answer strong").text_content()
    return name, list(map(int, votes)), [float(text[:-1]) / 100 for text in chances]


def check_row(page, svm, row):
    name, votes, chances = shown(page)
    assert (name, votes) == (svm.predict([row])[0], svm.vote_counts([row])[0].tolist())
    assert chances == pytest.approx(svm.predict_proba([row])[0], abs=5.1e-4)


def typed(page):
    return [float(field.input_value()) for field in page.locator("#fields input").all()]


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#pasted").click()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.press("ControlOrMeta+V")


def copied(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.get_by_text("Copied.").wait_for()
    text = page.evaluate("navigator.clipboard.readText()")
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


def svg_of(path):
    return base64.b64decode(re.search(r"base64,([^\"]*)", path.read_text("utf-8"))[1]).decode()


def test_pointing_gives_the_class_whose_colour_is_there(visit, tmp_path):
    svm, path = SVM(log=["mass"]).fit(*blobs()), tmp_path / "a&b.html"
    svm.save(path, points=False)
    page = visit(path)
    assert page.title() == page.locator("h1").text_content() == "a&b"
    assert page.locator("b, i").count() == 0
    area, picture = page.locator("#picture").bounding_box(), QImage.fromData(page.screenshot())
    colours = {}
    for across, down in [(0.3, 0.55), (0.35, 0.52), (0.8, 0.55), (0.75, 0.52), (0.5, 0.14)]:
        x, y = area["x"] + across * area["width"], area["y"] + down * area["height"]
        page.mouse.move(x, y)
        check_row(page, svm, typed(page))
        cross = page.locator("#cross").bounding_box()
        assert (cross["x"] + 11, cross["y"] + 11) == pytest.approx((x, y), abs=2)
        colours.setdefault(shown(page)[0], []).append(picture.pixelColor(int(x), int(y)).hue())
    hues = sorted(np.ptp(own) for own in colours.values())
    assert len({round(own[0] / 20) for own in colours.values()}) == 3 and hues[-1] < 10

    before = typed(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    assert typed(page)[0] == before[0] and typed(page)[1] < before[1]
    page.keyboard.press("Tab")
    page.keyboard.type("13,9")
    page.keyboard.press("Tab")
    page.keyboard.type("1.5")
    check_row(page, svm, [13.9, 1.5])

    paste(page, "12,5\t1\n12,125\t1\n\t\n120\t1\n")
    lines = copied(page)
    assert float(lines[1][1].replace(",", ".")) == pytest.approx(
        svm.predict_proba([[12.125, 1]])[0, 0], abs=5.1e-5
    )
    assert not any(lines[2]) and ["far outside" in line[-1] for line in lines] == [0, 0, 0, 1]
    paste(page, "10\t1\n\n12\t\n1,234\t1\n12\t-1\n12\t30\t5\n12\t30\n")
    lines = copied(page)
    assert [line[0] for line in lines] == ["'=1+1", "", "", "", "", "", ODD[2]]
    for line, words in zip(lines[2:], ["mass", "1,234", "logarithm", "2 cells"], strict=False):
        assert words in line[-1]


def test_a_phone_can_tap_and_reads_chinese(visit, tmp_path):
    svm, path = SVM().fit(*blobs()), tmp_path / "m.html"
    svm.save(path)
    size = {"width": 360, "height": 700}
    page = visit(path, locale="zh-CN", viewport=size, has_touch=True, is_mobile=True)
    page.locator("#picture").tap()
    check_row(page, svm, typed(page))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "概率" in page.locator("#classes").text_content()
    page.locator("#language").select_option("en")
    assert "Probability" in page.locator("#classes").text_content()


def test_the_rows_of_a_whole_table_are_typed_and_pasted(visit, tmp_path):
    X, y = mixed_table(200, 5)
    names = [f"secret {row}" for row in range(200)]
    X.assign(name=names, label=y).to_csv(tmp_path / "t.csv", index=False)
    for output in "m.json", "m.html":
        command = sys.executable, "-m", "svmgui", "train", "t.csv", "-o", output
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "all 200 training points" in done.stderr and "'colour'" in done.stderr
    path, svm = tmp_path / "m.html", load_model(tmp_path / "m.json")
    assert "secret" not in path.read_text("utf-8") + svg_of(path)
    page = visit(path)
    score = re.search(r"cross-validated +(\S+%)", done.stdout)[1]
    assert "predicts “label”" in page.locator("body > p").first.text_content()
    assert score in page.locator("#facts").text_content()

    page.get_by_label("age", exact=True).fill("47")
    page.get_by_label("colour").first.select_option("blue")
    check_row(page, svm, [47, "blue", None, None, None])
    assert "dose, smokes, town" in page.locator("#answer").text_content()

    new, _ = mixed_table(40, 5, seed=1)
    new.loc[3, "town"] = 'a "new"\ntown'
    sheet = new.assign(id=range(40)).iloc[:, ::-1].replace({"smokes": {True: "TRUE"}})
    paste(page, sheet.to_csv(sep="\t", index=False))
    header, *lines = copied(page)
    assert header == ["Predicted class", *(f"P({name})" for name in svm.classes_), "Note"]
    assert [line[0] for line in lines] == svm.predict(new).tolist()
    chances = np.array([line[1:-1] for line in lines], float)
    assert chances == pytest.approx(svm.predict_proba(new), abs=5.1e-5)
    assert "in town was never seen" in lines[3][-1]
    paste(page, sheet.drop(columns="dose").to_csv(sep="\t", index=False))
    assert "lacks these columns: dose" in page.locator("#status").text_content()


@pytest.mark.parametrize("classes", [2, 5])
def test_the_points_can_be_left_out(classes, tmp_path):
    svm = SVM().fit(*mixed_table(200, classes))
    assert "shows the support vectors" in svm.save(tmp_path / "with.html")[0]
    assert "no points" in svm.save(tmp_path / "without.html", points=False)[0]
    marks = [
        len(re.findall("<(path|circle|ellipse|polygon)", svg_of(tmp_path / f"{name}.html")))
        for name in ("with", "without")
    ]
    assert marks[0] - marks[1] >= sum(len(machine.support) for machine in svm.machines_) / 2
    assert "support vector" not in svg_of(tmp_path / "without.html")


def test_the_window_exports_a_page(user, tmp_path):
    X, y = blobs()
    X.assign(label=y).to_csv(tmp_path / "t.csv", index=False)
    user.drop(tmp_path / "t.csv")
    dialog = user.pick_format(".html")
    assert "all 90 training points" in dialog.obstacle.text()
    user.press(dialog.option)
    assert "no points" in dialog.obstacle.text()
    user.press(dialog.go)
    user.name_file(tmp_path / "m.html")
    user.wait()
    assert "Cross-validated accuracy" in (tmp_path / "m.html").read_text("utf-8")
    assert svg_of(tmp_path / "m.html").count("<path") < 90
