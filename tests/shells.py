"""Pastes a copied command into a real shell."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from svmgui.document.recipes import USUAL_SHELL


def paste(command, folder, shell=USUAL_SHELL, preamble=""):
    """Returns what it printed. The test is skipped if that shell is not installed."""
    script = folder / "pasted.ps1"
    if shell == "PowerShell":
        program = shutil.which("powershell") or shutil.which("pwsh")
        options = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File"]
        script.write_text(preamble + command, "utf-8-sig", newline="")
    else:
        program = shutil.which("sh")
        options = []
        script.write_text(command, "utf-8", newline="")
    if program is None:
        pytest.skip(f"Needs a {shell} program.")
    environment = os.environ | {
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }
    done = subprocess.run(
        [program, *options, script], cwd=folder, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout
