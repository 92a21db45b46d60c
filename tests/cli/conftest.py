import shlex

import pytest

from svmgui.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a line of svmgui's arguments in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def command(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return command
