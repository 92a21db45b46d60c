"""How a command is declared, the flags that commands share, and the parsing of the arguments.

A command is a function under `@command(...)`, which lists the command's flags.
"""

import argparse
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple, NoReturn

from svmgui import __version__, features
from svmgui.core.formula import FUNCTIONS, NAMES
from svmgui.core.kernels import KERNELS
from svmgui.core.settings import AUTO, SETTINGS, SettingInfo, with_implied_kernel
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import ENGLISH, languages, with_plain_signs

# The explorer's own commands: the place of each, and its line in `svmgui --help`. Only the command
# that is asked for is imported, so that every command starts quickly.
_COMMANDS = {
    "train": ("train:train", "train a model, report on it, and write it"),
    "predict": ("predict:predict", "print the class and probabilities of each row, as CSV"),
    "plot": ("commands:plot", "draw a model as PNG, SVG or PDF, with no display"),
    "export": ("commands:export", "write a model in another format"),
    "points": ("commands:points", "print a table's points as they are read, as clean CSV"),
    "samples": ("commands:samples", "list the bundled samples"),
    "prepare": ("commands:prepare", "compile everything now, for all who use this installation"),
}
_NEGATIVE = re.compile(r"-([\d.]|inf)")


_OPTION = re.compile(r"-[Co]|--[\w-]+")
_DASHED_VALUE = re.compile(r"-[^-Coh]")  # -C, -o and -h are options
_EXAMPLES = """examples:
  svmgui                                open the window
  svmgui penguins.csv                   open a table, project, model or sample in it
  svmgui margins                        open a bundled lesson
  svmgui margins --language zh          the same in Chinese, whatever the system speaks
  svmgui train iris -o iris.json -C 3
  svmgui train table.csv --label outcome --test new.csv
  svmgui train moons --nu 0.3 --kernel formula --formula "exp(-gamma * norm(x - z))"
  svmgui predict iris.json new.csv
  svmgui plot moons -o moons.pdf --view probability
"""


Flags = Callable[[ArgumentParser], object]  # adds one or more flags to a command's parser


class Command(NamedTuple):
    """A command's flags, and the function that is run on their values."""

    flags: tuple[Flags, ...]
    run: Callable[[Namespace], None]


def command(*flags: Flags) -> Callable[[Callable[[Namespace], None]], Command]:
    """Make a command with these flags from the function below."""
    return partial(Command, flags)


def flag(*names: str, **options: Any) -> Flags:
    """Declare one flag, with the arguments of argparse's `add_argument`."""
    return lambda parser: parser.add_argument(*names, **options)


class _Parser(ArgumentParser):
    """A parser whose complaints are ordinary refusals, and which takes full-width digits too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("type", float, _number)
        self.register("type", int, lambda text: int(with_plain_signs(text)))

    def error(self, message: str) -> NoReturn:
        raise SvmguiError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def parse(argv: list[str]) -> Namespace:
    """Parse the arguments. If they name no command, the command is "window"."""
    commands = _COMMANDS | features.COMMANDS
    if window := _window_arguments(argv, commands):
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
    for name, (_, text) in commands.items():
        own = group.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        if name in argv:
            for add in command_named(name).flags:
                add(own)
    return parser.parse_args(_with_dashed_values_marked(argv))


def command_named(name: str) -> Command:
    """Import and return a command, whether it is the explorer's own or a feature's."""
    found: Command
    if name in features.COMMANDS:
        found = features.load(features.COMMANDS[name][0])
    else:
        place = "commands:window" if name == "window" else _COMMANDS[name][0]
        found = resolve_name(f"svmgui.cli.{place}")
    return found


def _window_arguments(argv: list[str], commands: Container[str]) -> Namespace | None:
    """Return the window's arguments, or None if `argv` holds more than a FILE and a language."""
    if argv and argv[0] in commands:
        return None
    parser = _Parser(prog="svmgui", add_help=False, allow_abbrev=False)
    parser.add_argument("--language", choices=languages())
    given, rest = parser.parse_known_args(argv)
    if len(rest) > 1 or any(word in commands or word.startswith("-") for word in rest):
        return None
    data = rest[0] if rest else None
    return Namespace(command="window", data=data, language=given.language)


def _with_dashed_values_marked(argv: list[str]) -> list[str]:
    """Keep argparse from taking a value such as the -1e-1 of `--coef0 -1e-1` for an option."""
    words: list[str] = []
    for place, word in enumerate(argv):
        if _NEGATIVE.match(word) and "--limits" in argv[max(place - 4, 0) : place]:
            words.append(f" {word}")  # = can attach only one value, and --limits takes four
        elif words and _OPTION.fullmatch(words[-1]) and _DASHED_VALUE.match(word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def given_settings(arguments: Namespace) -> dict[str, Any]:
    """Return only the settings that flags name, so that the data's other settings can stay."""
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
    """Return a setting's flag, such as --tie-break for tie_break."""
    return "-C" if setting == "C" else "--" + setting.replace("_", "-")


def model_output_flag(*, required: bool) -> Flags:
    """Declare -o and --no-points, for a command that writes a model."""

    def add(parser: ArgumentParser) -> None:
        text = "the extension picks the format: .json, .html, .py, .js, .onnx or .model (LIBSVM)"
        parser.add_argument("-o", "--output", required=required, metavar="MODEL", help=text)
        text = "leave the training points out of the picture in a .html page"
        parser.add_argument("--no-points", dest="points", action="store_false", help=text)

    return add


def language_flag(parser: ArgumentParser) -> None:
    """Add --language, for a command that draws."""
    text = "of what is drawn; default: en"
    parser.add_argument("--language", choices=languages(), default=ENGLISH, help=text)


model_flag = flag("model", metavar="MODEL", help="a .json model")


def data_flags(parser: ArgumentParser, *, labelled: bool = True) -> None:
    """Add DATA and the flags that say how to read it. Rows to classify are not `labelled`."""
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
            help="the columns to make the axes from, or all (the default: every usable one)",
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


def settings_flags(parser: ArgumentParser, lists: Container[str] = ()) -> None:
    """Add a flag for each setting. The settings in `lists` take several values, for a grid."""
    group = parser.add_argument_group(
        "settings", "A sample or a project brings its own, which these override."
    )
    for name in SETTINGS:
        setting_flag(group, name, is_list=name in lists)
    group.add_argument(
        "--scaling",
        dest="standardize",
        type=_scaling,
        metavar="MX,MY,SX,SY",
        help="scale by these means and scales",
    )


def setting_flag(group: argparse._ActionsContainer, name: str, *, is_list: bool = False) -> None:
    """Add the flag of one setting, with help from the table of settings."""
    info = SETTINGS[name]
    flags = ["-C", "--C"] if name == "C" else [flag_of(name)]
    options = _flag_options(name, info)
    default = info.default
    if is_list:
        options["nargs"] = "+"
        default = "a wide grid, if the data bring a nu" if name == "nu" else "a wide grid"
    if name == "axes":
        default = f"columns for two of numbers, and otherwise {AUTO}"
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
    if name == "axes":
        return {"choices": [AUTO, *info.choices]}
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
