"""A theme as Qt's palette and style sheet."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from svmgui.plot.theme import DARK, LIGHT, Theme


def system_theme() -> Theme:
    """Return the theme that matches the desktop's light or dark setting."""
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def palette_of(theme: Theme) -> QPalette:
    """Return a whole palette, since some platforms have no colour scheme to ask for."""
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
    faint = QColor(theme.muted).lighter(125 if theme is LIGHT else 75)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faint)
    return palette


def style_sheet(theme: Theme) -> str:
    """Return the whole window's style sheet. Widgets pick their style by their object name."""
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
