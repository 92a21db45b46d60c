"""The raw-pointer shortcuts give what Qt's own slow calls do."""

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from svmgui.plot.markers import draw_sprites, image_over, polygon

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize("count", [0, 1, 50])
def test_a_polygon_has_the_points(count):
    points = np.random.default_rng(0).normal(size=(2, 2 * count))[:, ::2]
    assert [[point.x(), point.y()] for point in polygon(points)] == points.T.tolist()


def test_sprites_land_on_their_centres_in_the_arrays_own_memory():
    sprite = QPixmap(8, 4)
    sprite.fill(QColor("red"))
    pixels = np.full((20, 30), 0xFFFFFFFF, np.uint32)
    image = image_over(pixels, QImage.Format.Format_RGB32)
    expected = image.copy()
    with QPainter(image) as painter:
        draw_sprites(painter, sprite, np.array([[5.0, 20.0], [3.0, 12.0]]), 0.5)
    with QPainter(expected) as painter:
        for place in (QRect(3, 2, 4, 2), QRect(18, 11, 4, 2)):
            painter.drawPixmap(place, sprite)
    assert image == expected
    assert (pixels == 0xFFFF0000).sum() == 16
