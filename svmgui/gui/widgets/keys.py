"""Shortcuts, as the keyboard in use has them. On a Mac, Qt itself turns Ctrl into Cmd."""

import sys

from PySide6.QtGui import QKeySequence

ON_A_MAC = sys.platform == "darwin"

# There Del and the function keys need fn, and Option with a digit types a sign such as [.
_MAC_KEYS = {
    "Del": ["Backspace", "Del"],
    "Shift+Del": ["Shift+Backspace", "Shift+Del"],
    "F1": ["Ctrl+/", "F1"],
    "F2": ["Ctrl+Return", "F2"],
    "F5": ["Ctrl+Shift+Return", "F5"],
    **{f"Alt+{digit}": [f"Ctrl+Alt+{digit}"] for digit in range(1, 10)},
}


def shortcuts(keys: str) -> list[QKeySequence]:
    """From a text such as "F; Ctrl+0". The first is the one that menus show."""
    names = keys.split("; ")
    if ON_A_MAC:
        names = [mac_name for name in names for mac_name in _MAC_KEYS.get(name, [name])]
    return [QKeySequence(name) for name in dict.fromkeys(names)]


def key_name(keys: str) -> str:
    """What a text should call them."""
    return shortcuts(keys)[0].toString(QKeySequence.SequenceFormat.NativeText)
