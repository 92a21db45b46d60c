"""A command as text to paste into a shell, which must take every word and line as mere text."""

import re
import shlex
from subprocess import list2cmdline

_PLAIN_WORD = re.compile(r"[a-z][a-z.]*|-[a-z]?|--[a-z][a-z0-9=-]*")  # PowerShell splits `-C=1.0`
_SINGLE_QUOTE = re.compile("['‘’‚‛]")  # to PowerShell these are all the same
_MANGLED = re.compile(r'"|\\$')  # in a word that PowerShell 5.1 hands to a program


def posix_command(words: list[str], lines: str | None) -> str:
    """For sh, bash and zsh. `lines` are the command's input."""
    if lines is None:
        return shlex.join(words) + "\n"
    end = "END_OF_POINTS"
    while end in lines:  # or the shell would run the rest of them as commands
        end += "_"
    return f"{shlex.join(words)} <<'{end}'\n{lines}{end}\n"


def powershell_command(words: list[str], lines: str | None) -> str:
    """For Windows PowerShell 5.1 and PowerShell 7. `lines` are the command's input."""
    encoding = pipe = ""
    if lines is not None:
        pipe = _string(lines.removesuffix("\n")) + " | "  # the pipe ends the last line
        if not lines.isascii():  # 5.1 would send a question mark for each other letter
            encoding = "$OutputEncoding = [Text.UTF8Encoding]::new()\n"
    if not any(map(_MANGLED.search, words)):
        command = " ".join(word if _PLAIN_WORD.fullmatch(word) else _string(word) for word in words)
        return f"{encoding}{pipe}{command}\n"
    # Versions differ in how they escape such words, but all can pass on a finished command line.
    program, *arguments = words
    return (
        f"{encoding}& {{\n"
        "$PSNativeCommandArgumentPassing = 'Legacy'\n"
        f"$env:SVMGUI_ARGUMENTS = {_string(list2cmdline(arguments))}\n"
        f"{pipe}{program} --% %SVMGUI_ARGUMENTS%\n"
        "}\n"
    )


def _string(text: str) -> str:
    """Unlike a here-string, this kind can hold any line, and nothing in it is expanded."""
    return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", text) + "'"
