"""The flags that lay out a picture's page."""

import argparse
import re

from svmgui.picture.page import KEY_PLACES, PRESETS

_LIMITS = ("X0", "X1", "Y0", "Y1")
_NEGATIVE = re.compile(r"-([\d.]|inf)")


def add_page(parser: argparse.ArgumentParser) -> None:
    """A flag for each argument of `page_of`."""
    group = parser.add_argument_group("the page")
    group.add_argument(
        "--preset", choices=PRESETS, help="a size and a font: a 16:9 slide, or 85 or 175 mm wide"
    )
    group.add_argument(
        "--mm", type=float, nargs=2, metavar=("WIDTH", "HEIGHT"), help="the size on paper"
    )
    group.add_argument("--font-size", type=float, metavar="POINTS", help="of the axes and the key")
    group.add_argument("--title", default="", metavar="TEXT", help="above the plot")
    group.add_argument(
        "--limits", type=float, nargs=4, metavar=_LIMITS, help="of the axes, in the data's units"
    )
    group.add_argument("--key", choices=KEY_PLACES, default="below", help="default: below")
    group.add_argument("--grey", action="store_true", help="for print without colour")


def with_limits_marked(argv: list[str]) -> list[str]:
    """argparse takes a limit such as -1e3 for an option, but not with a space before it."""
    return [
        f" {word}"
        if _NEGATIVE.match(word) and "--limits" in argv[max(place - len(_LIMITS), 0) : place]
        else word
        for place, word in enumerate(argv)
    ]
