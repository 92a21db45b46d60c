"""Whatever gives a result from a fit that did not converge says so."""

import numpy as np
import pytest

from svmgui.cli import main
from svmgui.core.fitting import training
from svmgui.core.solvers.hinge import fit_hinge


def give_up(monkeypatch):
    """A fit that really fails spends its whole budget, which takes too long for every test."""

    def unfinished(*given):
        machines = fit_hinge(*given)
        return machines._replace(converged=np.zeros_like(machines.converged))

    monkeypatch.setattr(training, "fit_hinge", unfinished)


@pytest.mark.parametrize(
    "line",
    [
        "export m.json -o m.py",
        "export m.json -o again.json",
        "predict m.json moons",
        "plot m.json -o m.svg",
        "plot moons -o m.svg",
        "report moons -o m.pdf",
    ],
)
def test_a_command_says_so(qapp, tmp_path, monkeypatch, capsys, line):
    def says_so():
        assert main(["train", "moons", "-o", "m.json"]) == 0
        capsys.readouterr()
        assert main(line.split()) == 0
        return "did not converge" in "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    assert not says_so()
    give_up(monkeypatch)
    assert says_so()
