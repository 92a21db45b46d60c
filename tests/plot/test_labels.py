"""Placing texts, and breaking things into rows."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from svmgui.plot.labels import Labels
from svmgui.plot.text import flow


@pytest.fixture
def labels_among(qapp):
    image = QImage(300, 300, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        yield lambda points: Labels(painter, 300, 300, np.transpose(points), "#ffffff")


def test_a_text_steps_aside_for_a_point(labels_among):
    points, earlier = [(110.0, 105), (150, 110)], QRectF(100, 80, 60, 14)
    labels = labels_among(points)
    labels.taken.append(earlier)
    labels.near("a title", np.array([130, 107]), "#000000")
    _, place = labels.taken
    assert not any(place.adjusted(-5, -5, 5, 5).contains(x, y) for x, y in points)
    assert not place.intersects(earlier)
    assert (place.center() - QPointF(130, 107)).manhattanLength() <= 30


def test_texts_stay_inside_and_cover_neither_points_nor_each_other(labels_among):
    random = np.random.default_rng(0)
    points = random.uniform(0, 300, (40, 2))
    labels = labels_among(points)
    for _ in range(60):
        labels.write("50%", random.uniform(-20, 320, (5, 2)).tolist(), "#000000")
    assert 10 < len(labels.taken) < 60
    assert all(QRectF(0, 0, 300, 300).contains(area) for area in labels.taken)
    assert not any(area.contains(x, y) for area in labels.taken for x, y in points)
    assert not any(a.intersects(b) for a, b in combinations(labels.taken, 2))


def test_a_text_that_must_be_written_covers_the_fewest_points(labels_among):
    labels = labels_among([(50.0, 50), (52, 50), (200, 200)])
    assert labels.write("3", [(50, 50), (200, 200)], "#000000") is None
    assert labels.write("3", [(50, 50), (200, 200)], "#000000", insist=True) == 1


def test_each_row_is_as_full_as_its_room_allows():
    widths = np.random.default_rng(0).integers(1, 120, 200).tolist()
    rows = flow(widths, float, 100, 7)
    assert [width for row in rows for width in row] == widths
    assert all(len(row) == 1 or sum(row) + 7 * (len(row) - 1) <= 100 for row in rows)
    assert all(sum(row) + 7 * len(row) + below[0] > 100 for row, below in pairwise(rows))
