"""The chooser's cards."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.datasets import load_digits, load_wine

from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.settings import Settings
from svmgui.document.samples import sample_document, samples
from svmgui.evaluation.cards import MOST_ROWS, best, cards
from svmgui.evaluation.validation import cross_validate
from svmgui.runtime.watch import Watch


def cards_of(X, y, **settings):
    names = tuple(f"x{column}" for column in range(X.shape[1]))
    return list(
        cards(
            dataset_of(X, y, None),
            Columns.of_numbers(len(names), names),
            Settings(**settings),
            Watch(),
        )
    )


def test_each_card_is_what_choosing_it_gives():
    X, y = load_wine(return_X_y=True)
    found = cards_of(X, y, log=("x12",))
    assert [card.kind for card in found] == [
        "learned",
        "principal",
        "pair",
        "pair",
        "pair",
        "duels",
    ]
    assert [card.rank for card in found] == [0, 0, 0, 1, 2, 0]
    assert best(found).kind == "learned"
    for card in found:
        settings = Settings(axes=card.kind, log=(12,))
        data = with_axes(
            dataset_of(X, y, None), settings, Columns.of_numbers(X.shape[1]), Watch(), card.rank
        )
        assert (card.data.X == data.X).all()
        assert card.score == cross_validate(data, settings).score


def test_on_noise_every_card_says_about_half():
    scores = {}
    for seed in range(20):
        X = np.random.default_rng(seed).normal(size=(60, 50))
        for card in cards_of(X, np.arange(60) % 2):
            scores.setdefault((card.kind, card.rank), []).append(card.score.value)
    assert [np.mean(each) for each in scores.values()] == pytest.approx([0.5] * 5, abs=0.05)


@pytest.mark.parametrize(("width", "pairs"), [(1, 1), (2, 1), (3, 3)])
def test_no_pair_comes_twice_and_a_tie_goes_to_plain_columns(width, pairs):
    y = np.arange(40) % 2
    found = cards_of(np.random.default_rng(0).normal(size=(40, width)) + 20 * y[:, None], y)
    assert [card.kind for card in found] == ["learned", "principal", *["pair"] * pairs]
    assert best(found) is found[2]


def test_a_long_table_is_sampled_in_proportion():
    y = np.repeat([0, 1, 2, 3], [45_000, 4_990, 9, 1])
    X = np.random.default_rng(0).normal(size=(len(y), 4)) + 3 * np.eye(4)[y]
    first, again = cards_of(X, y)[0], cards_of(X, y)[0]
    assert first.data.counts == pytest.approx([0.9 * MOST_ROWS, 0.1 * MOST_ROWS, 5, 1], rel=0.01)
    assert (first.data.X == again.data.X).all()
    assert first.is_of_a_sample


def test_the_wine_sample_has_all_its_columns():
    document = sample_document(samples()["wine"])
    assert document.has_mixed_axes
    assert (document.features == load_wine().data).all()


def test_the_digits_sample_is_scikit_learns_with_a_plane_for_each_duel():
    document, digits = sample_document(samples()["digits"]), load_digits()
    varies = digits.data.std(axis=0) > 0
    assert document.has_duels
    assert (document.features == digits.data[:, varies]).all()
    assert (document.labels == digits.target).all()


@pytest.fixture(scope="module")
def wine_cards():
    return cards_of(*load_wine(return_X_y=True))


def erring(card, rows, **changes):
    """The card, had it got just these rows wrong."""
    outcome = card.validation.outcome
    wrong = np.isin(np.arange(len(outcome.truth)), rows)
    validation = card.validation._replace(
        outcome=replace(outcome, predicted=(outcome.truth + wrong) % outcome.classes),
        score=card.score._replace(value=1 - wrong.mean()),
    )
    return card._replace(validation=validation, data=replace(card.data, **changes))


@pytest.mark.parametrize(("gained", "lost"), [(0, 0), (3, 0), (8, 0), (24, 16), (30, 10), (0, 9)])
def test_duels_are_best_only_beyond_the_noise(wine_cards, gained, lost):
    one = erring(wine_cards[0], range(gained))
    duels = erring(wine_cards[-1], range(100, 100 + lost))
    is_clear = gained > lost and binomtest(gained, gained + lost).pvalue < 0.05
    assert best([one, duels]) is (duels if is_clear else one)


def test_a_lead_on_one_subject_is_no_clear_lead(wine_cards):
    one = erring(wine_cards[0], range(10))
    assert best([one, erring(wine_cards[-1], [])]).kind == "duels"
    assert best([one, erring(wine_cards[-1], [], subjects=np.arange(178) // 10)]) is one
