"""The light and the dark theme."""

from typing import NamedTuple


class Theme(NamedTuple):
    """Colours, as #rrggbb."""

    paper: str
    panel: str
    line: str
    muted: str
    ink: str
    accent: str
    selected: str
    warning: str


LIGHT = Theme(
    "#ffffff", "#f6f7f9", "#dcdfe4", "#646c7a", "#23272f", "#1b5c9e", "#dbe9f8", "#9a4a00"
)
DARK = Theme("#1b1e24", "#23272e", "#3a404a", "#9ba3b0", "#e6e9ee", "#86bdf5", "#2c425c", "#f2b566")
