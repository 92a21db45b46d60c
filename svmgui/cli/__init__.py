"""The command line."""

import io
import os
import sys

from svmgui.cli.arguments import parse
from svmgui.runtime.errors import SvmguiError


def main(argv: list[str] | None = None) -> int:
    """Run one command, and return the exit status. A refusal is one line on standard error."""
    sys.stderr = sys.stderr or io.StringIO()  # if it is closed, notes must not join the results
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)

        from svmgui.cli import commands, evaluate

        home = evaluate if arguments.command == "evaluate" else commands
        getattr(home, arguments.command)(arguments)
    except SvmguiError as error:
        print("svmgui:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("svmgui: Interrupted.", file=sys.stderr)
        return 130
    except OSError as error:  # of the standard output: files have refusals of their own
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"svmgui: {error.strerror or error}.", file=sys.stderr)
        return 1
    return 0
