"""The submenu that lists the figures in sight."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from svmgui.gui.widgets.figures.offer import FigureOffer, list_offers
from svmgui.runtime.language import tr


def figures_menu(window: QWidget) -> QMenu:
    """It is filled afresh whenever it opens."""
    menu = QMenu(tr("Copy or save a &figure"), window)

    def height_of(offer: FigureOffer) -> int:
        return offer.widget.mapTo(window, QPoint()).y()

    def fill() -> None:
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        offers = [offer for offer in window.findChildren(FigureOffer) if offer.is_open]
        list_offers(menu, sorted(offers, key=height_of))
        if not offers:
            menu.addAction(tr("No chart or table is in sight")).setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu
