"""A theme as Qt's palette and style sheet, and the icons, which suit both themes."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from svmgui.plot.palette import blend
from svmgui.plot.theme import DARK, LIGHT, Theme

_ICONS = (Path(__file__).parent / "icons").as_posix()
_TICKED = "#3178c0"  # stands out from either theme, and so does a white tick on it


def icon(name: str) -> QIcon:
    """Return the icon whose file has this name."""
    return QIcon(f"{_ICONS}/{name}.svg")


def system_theme() -> Theme:
    """Return the theme that matches the desktop's light or dark setting."""
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def palette_of(theme: Theme) -> QPalette:
    """Return a whole palette, since some platforms have no colour scheme to ask for."""
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.paper, (role.Base, role.ToolTipBase, role.Button)),
        (theme.panel, (role.Window, role.AlternateBase)),
        (theme.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Link,)),
        (_TICKED, (role.Highlight, role.Accent)),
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
    edge = blend(muted, panel, 0.18)  # of a control, with a contrast of at least 3
    return f"""
    QMenuBar, QToolBar, QStatusBar, #centre, #strip, #chart {{ background: {paper}; border: none; }}
    QMenuBar::item {{ padding: 4px 9px; border-radius: 5px; }}
    QMenu {{ background: {paper}; border: 1px solid {edge}; padding: 4px; }}
    QMenu::item {{ padding: 5px 18px 5px 10px; border-radius: 4px; }}
    QMenuBar::item:selected, QMenu::item:selected {{ background: {selected}; color: {ink}; }}
    QMenu::separator {{ background: {line}; height: 1px; margin: 4px 6px; }}
    QToolTip {{ background: {paper}; color: {ink}; border: 1px solid {edge}; padding: 4px; }}
    QToolBar {{ border-bottom: 1px solid {line}; padding: 2px 8px 6px; spacing: 2px; }}
    QToolBar::separator {{ background: {line}; width: 1px; margin: 5px; }}
    QStatusBar {{ border-top: 1px solid {line}; }}
    QStatusBar::item, QScrollArea, QTabWidget::pane {{ border: none; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QMainWindow::separator {{ background: {line}; height: 1px; }}
    QSplitter::handle {{ background: {line}; }}
    #accuracy {{ border-bottom: 1px solid {line}; }}

    QToolButton, QTabBar::tab {{
        border: 1px solid transparent; border-radius: 6px; padding: 4px 3px; color: {ink};
    }}
    QToolButton:hover, QTabBar::tab:hover, #switch {{ border-color: {line}; }}
    QToolButton:checked, QTabBar::tab:selected {{ background: {selected}; color: {accent}; }}
    QToolButton:disabled {{ color: {muted}; }}
    QToolButton::menu-indicator {{ image: none; }}
    #views {{ background: {panel}; border: 1px solid {line}; border-radius: 8px; }}
    #switch {{ color: {muted}; padding: 2px 0; }}
    #switch:checked {{ color: {ink}; border-color: {edge}; }}
    #corner {{ padding: 2px; }}
    QTabWidget::tab-bar {{ left: 8px; }}
    QTabWidget > QTabBar::tab {{ margin-top: 8px; padding: 4px 6px; }}

    QPushButton, QComboBox, QLineEdit, QAbstractSpinBox, QPlainTextEdit, QTextBrowser {{
        background: {paper}; border: 1px solid {edge}; border-radius: 6px; padding: 3px 6px;
    }}
    QPushButton {{ padding: 4px 12px; color: {accent}; }}
    QPushButton:hover, QPushButton:pressed {{ background: {selected}; }}
    QPushButton:default {{ background: {accent}; border-color: {accent}; color: {paper}; }}
    QComboBox:hover, QLineEdit:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus {{
        border-color: {accent};
    }}
    QPushButton:disabled, QComboBox:disabled, QLineEdit:disabled, QAbstractSpinBox:disabled {{
        background: transparent; border-color: {line}; color: {muted};
    }}
    QAbstractItemView QLineEdit {{ border-radius: 0; padding: 0; }}
    QAbstractSpinBox QLineEdit {{ border: none; padding: 0; }}
    QComboBox {{ combobox-popup: 0; }}
    QComboBox QAbstractItemView::item {{ padding: 4px 2px; }}
    QComboBox QAbstractItemView::item:selected {{ background: {selected}; color: {ink}; }}
    QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{
        border: none; width: 20px;
    }}
    QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{
        image: url("{_ICONS}/down.svg"); width: 12px; height: 12px;
    }}
    QAbstractSpinBox::up-arrow {{ image: url("{_ICONS}/up.svg"); width: 12px; height: 12px; }}
    #arrow {{ padding: 4px 0; }}
    #link {{
        background: transparent; color: {accent}; border: 1px solid transparent;
        padding: 1px 2px; text-align: left;
    }}
    #link:hover {{ text-decoration: underline; }}
    #link:disabled {{ color: {muted}; }}
    #chip {{ background: {selected}; border: none; border-radius: 9px; padding: 2px 8px; }}
    #value {{ padding: 1px 3px; border-color: {line}; }}
    #value:hover, #value:focus {{ border-color: {accent}; }}

    QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator {{
        background: {paper}; border: 1px solid {edge}; border-radius: 4px;
        width: 14px; height: 14px;
    }}
    QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
        background: {_TICKED}; border-color: {_TICKED}; image: url("{_ICONS}/tick.svg");
    }}
    QRadioButton::indicator {{ border-radius: 8px; }}
    QRadioButton::indicator:checked {{ background: {_TICKED}; image: url("{_ICONS}/dot.svg"); }}
    QCheckBox::indicator:disabled, QRadioButton::indicator:disabled {{ border-color: {line}; }}
    QSlider {{ min-height: 20px; }}
    QSlider::groove {{ background: {line}; height: 4px; border-radius: 2px; }}
    QSlider::sub-page, QProgressBar::chunk {{ background: {accent}; border-radius: 2px; }}
    QSlider::handle {{
        background: {paper}; border: 2px solid {accent}; border-radius: 8px;
        width: 12px; margin: -6px 0;
    }}
    QSlider::sub-page:disabled {{ background: {edge}; }}
    QSlider::handle:disabled {{ border-color: {edge}; }}
    QProgressBar {{ background: {line}; border: none; border-radius: 2px; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 11px; }}
    QScrollBar:horizontal {{ height: 11px; }}
    QScrollBar::handle {{ background: {edge}; border-radius: 2px; margin: 3px; }}
    QScrollBar::handle:vertical {{ min-height: 30px; }}
    QScrollBar::handle:horizontal {{ min-width: 30px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}

    QAbstractItemView {{
        background: {paper}; border: 1px solid {line}; outline: none;
        selection-background-color: {selected}; selection-color: {ink};
    }}
    QHeaderView {{ border: none; }}
    QHeaderView::section {{
        background: {paper}; color: {muted}; border: none; border-bottom: 1px solid {line};
        padding: 2px 3px;
    }}
    #classes {{ background: {panel}; border: none; }}
    #classes::item {{ height: 24px; }}
    #terms::item {{ height: 19px; padding-left: 8px; }}
    #choices::item {{ padding: 4px; }}
    #classes::item:selected, #choices::item:selected, #terms::item:selected {{
        background: {selected}; color: {ink};
    }}

    #heading {{ font-weight: bold; }}
    #title {{ font-size: 16px; font-weight: bold; }}
    #figure {{ font-size: 28px; font-weight: bold; }}
    #note {{ color: {muted}; }}
    #warning {{ color: {warning}; }}
    #success {{ color: {success}; }}
    """
