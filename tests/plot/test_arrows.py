import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from svmgui.plot.arrows import Arrow, draw_arrows
from svmgui.plot.theme import LIGHT


def inset_among(points):
    arrows = [Arrow("ash", QPointF(40, -40), QRectF(50, -46, 90, 12))]
    image = QImage(300, 200, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        return draw_arrows(painter, arrows, QRectF(image.rect()), np.transpose(points), LIGHT)


def test_the_inset_keeps_clear_of_a_whole_marker(qapp):
    usual = inset_among([(150, 100)])
    moved = inset_among([(20, usual.bottom() + 2)])
    assert moved.size() == usual.size()
    assert not moved.contains(usual.center())


def test_the_inset_shrinks_where_every_corner_would_cover_a_point(qapp):
    inset = inset_among([(150, 30), (150, 170)])
    assert inset.right() < 145
