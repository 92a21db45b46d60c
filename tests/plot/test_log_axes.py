import math

import numpy as np
import pytest

from svmgui.plot.viewport import log_ticks, place_text


@pytest.mark.parametrize(
    ("low", "high", "step", "texts"),
    [
        (-0.1, 2.1, 0.6, "1 10 100"),
        (-0.1, 1.1, 0.25, "1 2 5 10"),
        (math.log10(19), math.log10(26), 0.03, "20 22 24 26"),
        (-12.5, 12.5, 7, "1e−10 1 1e10"),
    ],
)
def test_ticks_are_round_in_the_users_units(low, high, step, texts):
    assert " ".join(text for _, text in log_ticks(low, high + 1e-9, step)) == texts


@pytest.mark.parametrize("span", np.geomspace(1e-6, 500, 40).tolist())
def test_ticks_say_where_they_are_and_keep_apart(span):
    places, texts = zip(*log_ticks(1.3 - span / 2, 1.3 + span / 2, span / 12), strict=True)
    values = [float(text.replace("−", "-")) for text in texts]
    assert np.log10(values) == pytest.approx(places, abs=span / 1000)
    assert np.diff(places).min() >= 0.999 * span / 12


def test_a_place_beyond_the_floats_still_has_a_text():
    assert place_text(400.2, 1, True) == "1e400"
