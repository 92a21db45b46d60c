import pytest

from svmgui.analysis.rounding import percent, percentages


@pytest.mark.parametrize(
    ("chances", "texts"),
    [
        ([0.998, 0.002], ["99.8%", "0.2%"]),
        ([0.9999, 0.0001], ["100%", "0%"]),
        ([0.7, 0.3], ["70%", "30%"]),
        ([0.6, 0.355, 0.045], ["60.0%", "35.5%", "4.5%"]),
    ],
)
def test_probabilities_shown_together_agree(chances, texts):
    assert percentages(chances) == texts


def test_only_a_perfect_score_reads_100():
    assert [percent(share, 1) for share in (1, 0.9999, 0.5)] == ["100.0", "99.9", "50.0"]
    assert percent(0.996, 0) == "99"
