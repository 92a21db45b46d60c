"""The light and the dark theme, and the one for grey print."""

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
    success: str

    def counterpart(self, colour: str, other: "Theme") -> str:
        """Translate one of the `other` theme's colours to this theme. Any other colour stays."""
        return self[other.index(colour)] if colour in other else colour


LIGHT = Theme(
    paper="#ffffff",
    panel="#f6f7f9",
    line="#dcdfe4",
    muted="#646c7a",
    ink="#23272f",
    accent="#1b5c9e",
    selected="#dbe9f8",
    warning="#9a4a00",
    success="#17692f",
)
DARK = Theme(
    paper="#1b1e24",
    panel="#23272e",
    line="#3a404a",
    muted="#9ba3b0",
    ink="#e6e9ee",
    accent="#86bdf5",
    selected="#2c425c",
    warning="#f2b566",
    success="#7fd598",
)
GREY_PRINT = Theme(
    paper="#ffffff",
    panel="#f6f6f6",
    line="#707070",
    muted="#303030",
    ink="#000000",
    accent="#404040",
    selected="#e0e0e0",
    warning="#000000",
    success="#000000",
)
