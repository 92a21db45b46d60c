"""Every export decides at the moved threshold."""

import pytest

from tests.exports.test_exports import RUNTIMES, check_export, fitted, probes


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("extension", RUNTIMES)
def test_an_export_has_the_moved_threshold(extension, label, kernel, tmp_path):
    model = fitted(2, 60, kernel=kernel, min_recall=(label, 0.5))
    X = probes(model)
    assert (model.predict(X) != model.shifted(0).predict(X)).sum() > 5
    check_export(model, tmp_path / f"m{extension}", X)
