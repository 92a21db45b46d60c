"""Exported pictures, and the key."""

import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage

from svmgui.document.classes import ClassInfo
from svmgui.document.document import lettered_document
from svmgui.document.look import Look
from svmgui.document.project import Project
from svmgui.document.samples import generate
from svmgui.plot.paper.pictures import plot_bytes
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

pytestmark = pytest.mark.usefixtures("qapp")
SVG = "{http://www.w3.org/2000/svg}"


def blobs(size=60, classes=3, noise=0.2):
    return lettered_document(*generate("blobs", size, classes, noise, 0))


def plot(document, extension=".svg", view="regions", size=None, box=None):
    return plot_bytes(Project(document, Look(view), box), extension, size, "strategy", Watch())


def texts(svg):
    """Qt starts a new text where the alphabet changes."""
    return {"".join(text.itertext()).strip() for text in ET.fromstring(svg).iter(SVG + "text")}


@pytest.mark.parametrize("view", ["regions", "compare"])
def test_a_picture_has_the_size_asked_for(view):
    pdf, svg, png = (plot(blobs(), kind, view, [241, 200]) for kind in (".pdf", ".svg", ".png"))
    assert list(map(float, re.search(rb"/MediaBox \[(.*?)\]", pdf)[1].split())) == [0, 0, 241, 200]
    millimetres = [float(ET.fromstring(svg).get(side)[:-2]) for side in ("width", "height")]
    assert np.array(millimetres) / 25.4 * 72 == pytest.approx([241, 200], abs=0.01)
    assert QImage.fromData(png).size().toTuple() == (482, 400)


@pytest.mark.parametrize("view", ["regions", "compare"])
def test_the_key_leaves_out_what_is_out_of_view(view):
    document = blobs(classes=4, noise=0.9).with_settings(kernel="linear")
    document = document.with_test(np.arange(60) % 10 == 0)
    marks = {"support vector", "inside the margin", "misclassified", "test point", "margin"}
    assert texts(plot(document, view=view)) >= marks | set("ABCD")
    far = 30 * document.X[document.labels == 0].mean(axis=0)
    written = texts(plot(document, view=view, box=(*far, 0.1, 0.1)))
    assert not written & (marks | set("BCD"))
    assert "A" in written


def test_a_comparison_of_two_classes_has_no_ties_and_even_a_small_one_has_rings():
    written = texts(plot(blobs(classes=2), view="compare", size=[241, 200]))
    assert "margin" in written
    assert "support vector" in written
    assert not any("tied" in text for text in written)


def test_svg_is_well_formed_and_names_a_generic_font():
    names = ("bell\x07", "odd\uffff", 'font-family="x"')
    classes = tuple(ClassInfo(name, k) for k, name in enumerate(names))
    svg = plot(replace(blobs(), classes=classes, columns=("u\x01", "v\x1b", "class")))
    assert texts(svg) >= {"bell␇", "odd\ufffd", 'font-family="x"', "u␁", "v␛"}
    assert {part.get("font-family") for part in ET.fromstring(svg).iter()} == {None, "sans-serif"}


def test_a_view_in_which_the_formula_has_no_value_is_named_as_the_cause():
    shares = np.random.default_rng(0).uniform(size=(40, 2))
    document = lettered_document(shares, (shares[:, 0] > shares[:, 1]).astype(int))
    roots = document.with_settings(kernel="formula", formula="sqrt(x1*z1) + sqrt(x2*z2)")
    with pytest.raises(SvmguiError, match="no value in part of this view"):
        plot_bytes(Project(roots), ".svg", None, None, Watch())
    assert plot_bytes(Project(roots, box=(0.5, 0.5, 0.4, 0.4)), ".svg", None, None, Watch())
