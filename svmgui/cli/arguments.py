"""The commands' arguments and their help."""

import argparse
import re
from contextlib import suppress
from typing import Any, NoReturn

from svmgui import __version__
from svmgui.core.formula import FUNCTIONS, NAMES
from svmgui.core.kernels import KERNELS
from svmgui.core.settings import SETTINGS, SettingInfo, with_implied_kernel
from svmgui.document.look import VIEWS
from svmgui.evaluation.score import METRICS
from svmgui.plot.page import KEY_PLACES, PRESETS
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import ENGLISH, languages, with_plain_signs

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


_COMMANDS = {
    "train": "train a model, report on it, and write it",
    "predict": "print the class and probabilities of each row, as CSV",
    "plot": "draw a model as PNG, SVG or PDF, with no display",
    "slides": "write a lesson's steps as a PDF, with no display",
    "export": "write a model in another format",
    "points": "print a table's points as they are read, as clean CSV",
    "compare": "compare strategies, kernels, losses, or values of C, gamma or nu",
    "evaluate": "cross-validate, and list the rows that are probably mislabelled",
    "tune": "cross-validate a grid of C (or nu) and gamma",
    "report": "write one page of PDF with the settings, picture, figures, answers and notes",
    "samples": "list the bundled samples",
    "lessons": "list the bundled lessons; `svmgui NAME` opens one",
    "prepare": "compile everything now, for all who use this installation",
}
TUNABLE = ("C", "nu", "gamma", "degree")
_MODEL_HELP = "the extension picks the format: .json, .py, .onnx or .model (LIBSVM)"
_OPTION = re.compile(r"-[Co]|--[\w-]+")
_DASHED_VALUE = re.compile(r"-[^-Coh]")  # -C, -o and -h are options
_EXAMPLES = """examples:
  svmgui                                open the window
  svmgui penguins.csv                   open a table, project, model or sample in it
  svmgui margins                        open a bundled lesson
  svmgui margins --language zh          the same in Chinese, whatever the system speaks
  svmgui train iris -o iris.json -C 3
  svmgui train table.csv --axes learned --test new.csv
  svmgui train moons --nu 0.3 --kernel formula --formula "exp(-gamma * norm(x - z))"
  svmgui predict iris.json new.csv
  svmgui plot moons -o moons.pdf --view probability
"""


class _Parser(argparse.ArgumentParser):
    """Its complaints are refusals like any other, and its numbers may come from any keyboard."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("type", float, _number)
        self.register("type", int, lambda text: int(with_plain_signs(text)))

    def error(self, message: str) -> NoReturn:
        raise SvmguiError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def parse(argv: list[str]) -> argparse.Namespace:
    """With no command, the window is meant."""
    if window := _window_arguments(argv):
        return window
    parser = _Parser(
        prog="svmgui",
        usage="svmgui [FILE] [--language CODE]\n       svmgui COMMAND ...",
        description="Explore support vector machines on labelled 2-D points.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"svmgui {__version__}")
    group = parser.add_subparsers(
        dest="command", required=True, title="commands", metavar="COMMAND", prog="svmgui"
    )
    sub = {
        name: group.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        for name, text in _COMMANDS.items()
    }
    sub["slides"].add_argument("lesson", metavar="LESSON", help="a bundled lesson, or a project")
    sub["slides"].add_argument("-o", "--output", metavar="FILE", required=True, help="a .pdf file")
    for name in ("predict", "export"):
        sub[name].add_argument("model", metavar="MODEL", help="a .json model")
    for name in ("train", "predict", "plot", "points", "compare", "evaluate", "tune"):
        _add_table(sub[name], labelled=name != "predict")
    sub["train"].add_argument(
        "--test", metavar="FILE", help="a table on which to score the model; columns go by name"
    )
    sub["train"].add_argument(
        "--validate", action="store_true", help="cross-validate even if that is slow"
    )
    sub["predict"].add_argument(
        "--keep",
        action="store_true",
        help="print every column of DATA, and flag rows far outside the training data",
    )
    sub["points"].add_argument("--keep", action="store_true", help="print the other columns too")
    for name in ("train", "export"):
        sub[name].add_argument(
            "-o", "--output", required=name == "export", metavar="MODEL", help=_MODEL_HELP
        )
    sub["plot"].add_argument(
        "-o", "--output", required=True, metavar="PICTURE", help=".png, .svg or .pdf"
    )
    sub["plot"].add_argument("--view", choices=VIEWS, help="default: regions")
    sub["plot"].add_argument(
        "--size",
        type=int,
        nargs=2,
        metavar=("WIDTH", "HEIGHT"),
        help="in points; a PNG has twice as many pixels",
    )
    add_page(sub["plot"])
    for name in ("plot", "compare"):
        sub[name].add_argument(
            "--by",
            choices=("strategy", "kernel", "loss", "C", "gamma", "nu", "degree"),
            help="what to compare (default: strategy, or kernel for two classes)",
        )
    for name in ("train", "plot", "compare", "evaluate", "tune"):
        _add_settings(sub[name], lists=name == "tune")
    for name in ("axes", "log", "min_recall"):
        _add_setting(sub["points"], name, lists=False)
    sub["tune"].add_argument("--folds", type=int, default=5, help="default: 5")
    sub["tune"].add_argument(
        "--metric", choices=METRICS, help="default: the accuracy under the class weights"
    )
    sub["evaluate"].add_argument(
        "-o", "--output", metavar="FILE.csv", help="for each row's out-of-fold prediction"
    )
    _add_table(sub["report"], labelled=True)
    _add_settings(sub["report"], lists=False)
    sub["report"].add_argument("-o", "--output", required=True, metavar="FILE.pdf")
    sub["report"].add_argument("--test", metavar="FILE", help="a table on which to score the model")
    for name in ("plot", "slides", "report"):
        sub[name].add_argument(
            "--language",
            choices=languages(),
            default=ENGLISH,
            help="of what is drawn; default: en",
        )
    return parser.parse_args(_with_values_attached(with_limits_marked(argv)))


def _window_arguments(argv: list[str]) -> argparse.Namespace | None:
    """None unless there is at most a FILE and a language."""
    if argv and argv[0] in _COMMANDS:
        return None
    parser = _Parser(prog="svmgui", add_help=False, allow_abbrev=False)
    parser.add_argument("--language", choices=languages())
    given, rest = parser.parse_known_args(argv)
    if len(rest) > 1 or any(word in _COMMANDS or word.startswith("-") for word in rest):
        return None
    data = rest[0] if rest else None
    return argparse.Namespace(command="window", data=data, language=given.language)


def _with_values_attached(argv: list[str]) -> list[str]:
    """argparse takes a value that starts with a dash, as in `--coef0 -1e-1`, for an option."""
    words: list[str] = []
    for word in argv:
        if words and _OPTION.fullmatch(words[-1]) and _DASHED_VALUE.match(word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """Those that the flags name, so that the rest stay as the data bring them."""
    given = {
        name: value for name in SETTINGS if (value := getattr(arguments, name, None)) is not None
    }
    if "C" in given:
        if "nu" in given:
            raise SvmguiError("--nu takes the place of -C, so give only one of them.")
        given["nu"] = None  # or a project's ν would leave the flag with no effect
    if weights := given.get("class_weight"):
        given["class_weight"] = (
            "balanced" if weights == ["balanced"] else dict(map(_weight, weights))
        )
    return with_implied_kernel(given)


def flag_of(setting: str) -> str:
    """Such as --tie-break."""
    return "-C" if setting == "C" else "--" + setting.replace("_", "-")


def _add_table(parser: argparse.ArgumentParser, *, labelled: bool) -> None:
    what = "a table, a project, the name of a sample or a lesson, or - for standard input"
    parser.add_argument("data", metavar="DATA", help=what)
    group = parser.add_argument_group("reading DATA", "Columns go by name, or by number from 1.")
    for name in ("x", "y", "label") if labelled else ("x", "y"):
        group.add_argument(f"--{name}", metavar="COLUMN")
    if labelled:
        group.add_argument(
            "--features",
            action="extend",
            nargs="+",
            metavar="COLUMN",
            help="the columns to make the axes from, or all (the default with --axes)",
        )
        group.add_argument(
            "--group",
            metavar="COLUMN",
            help="rows with the same value here stay in one fold (default: guessed)",
        )
        group.add_argument(
            "--no-group",
            dest="group",
            action="store_false",
            default=None,
            help="take no column for the group",
        )
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns (default: guessed)",
    )
    group.add_argument("--encoding", help="of a text file, such as cp1251")
    group.add_argument("--sheet", help="of a workbook, or a matrix in a .mat, .npz or JSON file")


def _add_settings(parser: argparse.ArgumentParser, *, lists: bool) -> None:
    group = parser.add_argument_group(
        "settings", "A sample or a project brings its own, which these override."
    )
    for name in SETTINGS:
        _add_setting(group, name, lists=lists)
    group.add_argument(
        "--scaling",
        dest="standardize",
        type=_scaling,
        metavar="MX,MY,SX,SY",
        help="scale by these means and scales",
    )


def _add_setting(group: argparse._ActionsContainer, name: str, *, lists: bool) -> None:
    info = SETTINGS[name]
    flags = ["-C", "--C"] if name == "C" else [flag_of(name)]
    options = _flag_options(name, info)
    default = info.default
    if lists and name in TUNABLE:
        options["nargs"] = "+"
        default = "a wide grid, if the data bring a nu" if name == "nu" else "a wide grid"
    kernels = [kernel for kernel, each in KERNELS.items() if name in each.parameters]
    scope = f", for {', '.join(kernels)}" if kernels else ""
    if name == "formula":
        scope = f", from {', '.join(NAMES)}, + - * / ^ and {', '.join(FUNCTIONS)}"
    text = f"{info.meaning}{scope} (default: {'none' if default in (None, ()) else default})"
    group.add_argument(*flags, dest=name, help=text, **options)


def _flag_options(name: str, info: SettingInfo) -> dict[str, Any]:
    if name == "class_weight":
        return {"action": "append", "metavar": "WEIGHT"}
    if name == "nu":
        return {"type": float}
    if name == "log":
        return {"action": "extend", "nargs": "+", "metavar": "COLUMN"}
    if name == "gamma":
        return {"type": _gamma, "metavar": "NUMBER|scale"}
    if name == "min_recall":
        return {"type": _recall, "metavar": "CLASS=SHARE"}
    if info.choices:
        return {"choices": info.choices}
    if isinstance(info.default, bool):
        return {"action": argparse.BooleanOptionalAction}
    return {"type": type(info.default)}


def _number(text: str) -> float:
    return float(with_plain_signs(text))


def _scaling(text: str) -> tuple[list[float], list[float]]:
    try:
        numbers = [float(part) for part in with_plain_signs(text).split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not four numbers") from None
    return numbers[:2], numbers[2:]


def _gamma(text: str) -> float | str:
    try:
        return text if text == "scale" else _number(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is neither a number nor scale") from None


def _recall(text: str) -> tuple[str, float]:
    label, _, share = text.rpartition("=")
    with suppress(ValueError):
        if label and 0 < _number(share) <= 1:
            return label, _number(share)
    raise argparse.ArgumentTypeError(
        f"{text!r} is not CLASS=SHARE with a share above 0 and up to 1, such as Yes=0.9"
    )


def _weight(text: str) -> tuple[str, float]:
    label, _, weight = text.rpartition("=")
    try:
        return label, _number(weight)
    except ValueError:
        raise SvmguiError(f"--class-weight takes balanced or CLASS=WEIGHT, not {text!r}.") from None
