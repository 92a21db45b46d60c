"""A theme as Qt's palette and style sheet."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from svmgui.plot.theme import DARK, LIGHT, Theme


def system_theme() -> Theme:
    """The one that matches the desktop's light or dark setting."""
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def palette_of(theme: Theme) -> QPalette:
    """Explicit, since some platforms have no colour scheme to ask for."""
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.paper if theme is LIGHT else theme.line, (role.Base, role.ToolTipBase, role.Button)),
        (theme.panel, (role.Window, role.AlternateBase)),
        (theme.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Link,)),
        ("#3f90da", (role.Highlight, role.Accent)),
        ("#ffffff", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(
            QPalette.ColorGroup.Disabled,
            each,
            QColor(theme.muted).lighter(125 if theme is LIGHT else 75),
        )
    return palette


def style_sheet(theme: Theme) -> str:
    """For the whole window. Widgets pick their style by their object name."""
    # Sizes are in pixels, since a point is a quarter smaller on macOS than elsewhere.
    paper, panel, line, muted, ink, accent, selected, warning, success = theme
    return f"""
    QMenuBar, QToolBar, QStatusBar, #centre, #strip, #chart {{ background: {paper}; border: none; }}
    QToolBar {{ border-bottom: 1px solid {line}; padding: 2px 6px 4px; spacing: 2px; }}
    QToolBar::separator {{ background: {line}; width: 1px; margin: 6px; }}
    QStatusBar {{ border-top: 1px solid {line}; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QStatusBar::item {{ border: none; }}
    QMainWindow::separator {{ background: {line}; height: 1px; }}
    QSplitter::handle {{ background: {line}; }}
    QScrollArea, QTabWidget::pane {{ border: none; }}
    QToolBar QToolButton, QTabBar::tab {{
        border: 1px solid transparent; border-radius: 6px; padding: 4px 7px; color: {ink};
    }}
    QToolBar QToolButton:hover, QTabBar::tab:hover {{ border-color: {line}; }}
    QToolBar QToolButton:checked, QTabBar::tab:selected {{
        background: {selected}; color: {accent};
    }}
    QToolBar QToolButton:disabled {{ color: {line}; }}
    QToolBar QToolButton {{ padding: 4px 2px; }}
    QToolBar QToolButton::menu-indicator {{ image: none; }}
    #corner {{ border: 1px solid transparent; border-radius: 6px; padding: 2px 0; color: {ink}; }}
    #corner:hover, #corner:focus {{ border-color: {line}; }}
    #corner:checked {{ background: {selected}; color: {accent}; }}
    QTabBar::tab:focus, #link:focus {{ border-color: {accent}; }}
    QTabWidget::tab-bar {{ left: 10px; }}
    QTabWidget > QTabBar::tab {{ margin-top: 8px; }}
    #strip QScrollBar {{ background: {panel}; height: 9px; }}
    #strip QScrollBar::handle {{ background: {line}; border-radius: 4px; min-width: 30px; }}
    #strip QScrollBar::add-line, #strip QScrollBar::sub-line {{ width: 0; }}
    #strip QScrollBar::add-page, #strip QScrollBar::sub-page {{ background: none; }}
    #switch {{ border: 1px solid transparent; border-radius: 5px; color: {muted}; padding: 0; }}
    #switch:hover, #switch:focus {{ border-color: {line}; }}
    #switch:checked {{ background: {selected}; color: {accent}; }}
    #switch:disabled {{ color: {line}; }}
    #switch:disabled:checked {{ color: {muted}; }}
    #heading {{ color: {muted}; font-weight: bold; font-size: 11px; }}
    #title {{ font-size: 16px; font-weight: bold; }}
    #note {{ color: {muted}; }}
    #warning {{ color: {warning}; }}
    #success {{ color: {success}; }}
    #link {{ color: {accent}; border: 1px solid transparent; padding: 1px 2px; text-align: left; }}
    #link:hover {{ text-decoration: underline; }}
    QComboBox:disabled {{ color: {muted}; }}
    #link:disabled {{ color: {muted}; }}
    #classes {{ background: {panel}; border: none; outline: none; }}
    #classes::item {{ height: 24px; }}
    #classes::item:selected, #choices::item:selected {{ background: {selected}; color: {ink}; }}
    #terms {{ background: {paper}; border: 1px solid {line}; }}
    #terms::item {{ height: 19px; padding-left: 8px; }}
    #terms::item:selected {{ background: {selected}; color: {ink}; }}
    #points {{ selection-background-color: {selected}; selection-color: {ink}; }}
    #choices::item {{ padding: 4px; }}
    """


def presentation_sheet(theme: Theme, em: int) -> str:
    """Over the window's sheet, in type of `em` pixels. Painted widgets magnify themselves."""
    paper, panel, line, muted, ink, accent, selected, warning, _ = theme
    unit = em // 4
    return f"""
    QLabel, QAbstractButton, QComboBox, QLineEdit, QAbstractItemView, QMenu, QToolTip, #heading,
    #title {{ font-size: {em}px; }}
    #heading {{ font-weight: normal; }}
    #headline {{ font-size: {round(1.7 * em)}px; font-weight: bold; }}
    #lead {{ font-size: {round(1.1 * em)}px; }}
    #frame, QSplitter::handle, QScrollArea, QScrollArea > #qt_scrollarea_viewport,
    QScrollArea > #qt_scrollarea_viewport > QWidget {{ background: {paper}; }}
    #notice, #refusal {{
        background: {panel}; border: 1px solid {line}; border-radius: {unit}px;
    }}
    #refusal {{ color: {warning}; border-color: {warning}; }}
    #bar {{ background: {panel}; border-top: 1px solid {line}; }}
    #arrow, #quiet, #answer {{
        color: {accent}; border: 1px solid transparent; border-radius: {unit + 2}px;
        padding: {unit}px {2 * unit}px;
    }}
    #arrow {{ font-size: {round(1.5 * em)}px; padding: 0 {2 * unit}px {unit // 2}px; }}
    #answer {{ background: {selected}; }}
    #arrow:hover, #quiet:hover, #bar QPushButton:focus {{ border-color: {line}; }}
    #arrow:disabled, #quiet:disabled {{ color: {line}; }}
    #bar QLineEdit {{ background: transparent; border: 1px solid transparent; color: {ink}; }}
    #bar QLineEdit:hover, #bar QLineEdit:focus {{ border-color: {line}; }}
    QComboBox {{ min-height: {round(1.5 * em)}px; }}
    QSlider {{ min-height: {6 * unit}px; }}
    QSlider::groove {{ height: {unit}px; border-radius: {unit // 2}px; background: {line}; }}
    QSlider::sub-page {{ border-radius: {unit // 2}px; background: {accent}; }}
    QSlider::handle {{
        width: {5 * unit - 4}px; margin: -{2 * unit}px 0; border-radius: {5 * unit // 2}px;
        border: 2px solid {accent}; background: {paper};
    }}
    #points, #terms {{ background: {paper}; border: none; }}
    QHeaderView::section {{
        background: {paper}; color: {muted}; border: none; border-bottom: 1px solid {line};
        padding: 0 3px;
    }}
    #terms::item {{ height: {round(1.35 * em)}px; }}
    """
