"""The command line.

`main` parses the arguments and runs one command. `arguments` lists the commands and says how a
command is declared, and `data` reads a command's DATA. Start with `predict`, a whole command.
"""

import errno
import io
import os
import sys
from argparse import Namespace

from svmgui.cli.arguments import command_named, parse
from svmgui.exports.formats import files_written
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import refuse_to_overwrite
from svmgui.runtime.language import in_english

# What a write to a pipe raises once its reader has gone, as after `| head`.
_READER_LEFT = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


def main(argv: list[str] | None = None, *, console: bool = True) -> int:
    """Run one command, and return the exit status. A refusal is one line on standard error.

    With no `console` to read it in, a refusal to open the window is also shown in a dialog.
    """
    needs_dialog = not console or (sys.stdout is None and sys.stderr is None)  # as under pythonw
    sys.stderr = sys.stderr or io.StringIO()  # if it is closed, notes must not join the results
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        needs_dialog = needs_dialog and arguments.command == "window"
        _protect_inputs(arguments)
        command_named(arguments.command).run(arguments)
    except SvmguiError as error:
        refusal = in_english(error)  # whatever language was being drawn in
        print("svmgui:", *refusal.splitlines(), file=sys.stderr)
        if needs_dialog:
            _show_in_dialog(refusal)
        return 1
    except KeyboardInterrupt:
        print("svmgui: Interrupted.", file=sys.stderr)
        return 130
    except OSError as error:  # of the standard output: files have refusals of their own
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError) and error.errno != _READER_LEFT:
            print(f"svmgui: {error.strerror or error}.", file=sys.stderr)
        return 1
    return 0


def _protect_inputs(arguments: Namespace) -> None:
    """Refuse to write over a file that the command reads."""
    given = vars(arguments)
    if given.get("output"):
        for file in files_written(arguments.output):
            refuse_to_overwrite(file, *map(given.get, ("data", "test", "model", "lesson")))


def main_without_console() -> int:
    """Run as `svmgui-window`, which a shortcut or a file manager starts."""
    return main(console=False)


def _show_in_dialog(refusal: str) -> None:
    from svmgui.plot.display import check_qt

    try:
        check_qt(window=True)
    except SvmguiError:
        return  # nothing can be shown
    from svmgui.gui.launch import show_refusal

    show_refusal(refusal)
