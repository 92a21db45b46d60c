"""Set up .venv with all that is needed, and then open the app or run the tests.

python3 scripts/run.py [FILE]
python3 scripts/run.py test [pytest's arguments]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TEST_PACKAGES = ["xvfb", "xauth", "libsvm-tools"]
TEST_PROGRAMS = {"node": "nodejs", "chromium": "chromium"}  # each with its package
CHINESE_FONT = "fonts-wqy-microhei"  # a small one, for the tests


def has_chinese_font():
    query = ["fc-list", ":lang=zh-cn"]
    return bool(shutil.which("fc-list") and subprocess.run(query, capture_output=True).stdout)


def install_debian_packages(names):
    """Asks for root only if one is missing."""

    def installed(name):
        query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", name, f"{name}t64"]
        return "installed" in subprocess.run(query, capture_output=True, text=True).stdout.split()

    if shutil.which("apt-get") and (missing := [name for name in names if not installed(name)]):
        print("Installing with apt-get:", *missing, flush=True)
        sudo = ["sudo"] if os.geteuid() else []
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "-y", *missing], check=True)


def install_project(extras):
    """Again only when pyproject.toml has changed."""
    receipt, wanted = ROOT / ".venv" / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if not receipt.exists() or receipt.read_bytes() != wanted:
        print("Installing svmgui and its libraries in .venv", flush=True)
        subprocess.run([sys.executable, "-m", "venv", ROOT / ".venv"], check=True)
        subprocess.run(
            [PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], check=True, cwd=ROOT
        )
        receipt.write_bytes(wanted)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        return "svmgui needs Python 3.11 or later."
    sys.path.insert(0, str(ROOT))
    from svmgui.plot.display import PACKAGES

    testing = arguments[:1] == ["test"]
    packages = PACKAGES.split()
    if sys.base_prefix == "/usr":
        packages.append("python3-venv")
    if testing:
        packages += TEST_PACKAGES
        packages += [package for name, package in TEST_PROGRAMS.items() if not shutil.which(name)]
    if testing and not has_chinese_font():
        packages.append(CHINESE_FONT)
    try:
        install_debian_packages(packages)
        install_project("[test]" if testing else "")
    except (OSError, subprocess.CalledProcessError) as error:
        return f"The set-up failed: {error}"
    if testing:
        subprocess.call([PYTHON, "-m", "svmgui", "prepare"])
        options = ["-q", "-n", "2", "--dist", "worksteal", *arguments[1:]]
        return subprocess.call([PYTHON, "-m", "pytest", *options], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "svmgui", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
