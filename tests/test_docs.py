"""The examples in the README and the manual run, and what they link to or name exists."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    *sorted(ROOT.glob("README*.md")),
    ROOT / "CHANGELOG.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
EXAMPLE = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    scope = {}
    for language, example in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(example, scope)
        else:
            for command in re.findall(r"^\$ (.*)", example, re.MULTILINE):
                done = subprocess.run(command, shell=True, capture_output=True, text=True)
                assert done.returncode == 0, done.stderr


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_the_links_and_their_anchors_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))
    ]
    assert len(links) > 20
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_the_modules_and_folders_that_are_named_exist():
    """A page may leave out the start of a path, where its context gives that."""
    paths = [
        "/" + path.relative_to(ROOT).as_posix() + ("/" if path.is_dir() else "")
        for top in ("svmgui", "tests", "scripts", "benchmarks", "samples")
        for path in (ROOT / top, *(ROOT / top).rglob("*"))
    ]
    named = [
        (page.name, word)
        for page in PAGES
        for code in re.findall(r"`([^`]+)`", prose(page))
        for word in code.split()
        if re.fullmatch(r"\w[\w/]*(\.py|/)", word)
    ]
    assert len(named) > 20
    assert [
        (page, word) for page, word in named if not any(path.endswith("/" + word) for path in paths)
    ] == []
