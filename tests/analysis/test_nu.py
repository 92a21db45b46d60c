from dataclasses import replace

import pytest

from svmgui.analysis.nu import matching_C, matching_nu
from svmgui.core.fitting.training import train
from svmgui.document.samples import sample_document, samples


@pytest.mark.parametrize("name", ["separable", "outlier", "moons"])
def test_switching_to_nu_and_back_keeps_the_machine(name):
    data, settings, *_ = sample_document(samples()[name]).training
    first = train(data, settings)
    under_nu = train(data, replace(settings, nu=matching_nu(first, data)))
    back = train(data, replace(settings, C=matching_C(under_nu, data)))
    for model in under_nu, back:
        assert model.values(data.X) == pytest.approx(first.values(data.X), abs=0.02)
