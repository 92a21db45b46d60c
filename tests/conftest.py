import os
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"  # Qt asks this before the locale, so every window opens in English
os.environ.setdefault("SVMGUI_COMPILE", "always")  # the other speed has tests of its own
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each child process compiles svmgui anew

pytest_plugins = ["tests.gui.fixtures"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_configure(config):
    """On Windows, Qt's offscreen platform has only the fonts that it is handed."""
    if sys.platform == "win32":
        folder = TemporaryDirectory(ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
            shutil.copy(files("matplotlib") / "mpl-data/fonts/ttf" / name, folder.name)
        for chinese in Path(os.environ["WINDIR"], "Fonts").glob("msyh.tt?"):
            shutil.copy(chinese, Path(folder.name, "chinese.ttf"))  # Qt skips a .ttc here
        os.environ["QT_QPA_FONTDIR"] = folder.name


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """The homes lie apart, since pytest lists all its folders each time that it makes one."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def own_home(homes, monkeypatch):
    """No test reads or writes the user's own preferences and autosaves."""
    home = Path(mkdtemp(dir=homes))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home))
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    return home
