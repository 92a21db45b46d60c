import pickle
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from svmgui import SVM, GapWarning, SvmguiError, cross_validate, load_model
from tests.mixed_table import NUMBERS, TEXT, mixed_table

pytestmark = pytest.mark.filterwarnings("ignore::svmgui.GapWarning")
KINDS = [("learned", 2), ("principal", 3), ("duels", 5)]


@pytest.mark.parametrize("classes", [2, 5])
def test_it_is_as_accurate_as_scikit_learns_pipeline(classes):
    X, y = mixed_table(600, classes)
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    columns = make_column_transformer((numbers, NUMBERS), (OneHotEncoder(), TEXT))
    theirs = cross_val_score(make_pipeline(columns, SVC()), X, y).mean()
    ours = cross_val_score(SVM(probability=False), X, y, error_score="raise").mean()
    numbers_alone = cross_val_score(SVM(axes="learned", probability=False), X[NUMBERS], y).mean()
    assert ours > theirs - 0.02
    assert ours > numbers_alone + 0.1


def test_text_that_decides_counts_in_a_small_table():
    new, truth = mixed_table(600, 3, seed=9)
    fits = [SVM(probability=False).fit(*mixed_table(40, 3, seed)) for seed in range(4)]
    assert np.mean([svm.score(new, truth) for svm in fits]) > 0.7


@pytest.mark.parametrize(
    "changed",
    [
        lambda X: X.astype(dict.fromkeys(TEXT, "category")),
        lambda X: X.convert_dtypes(),
        lambda X: X.astype(object).where(X.notna(), None).to_numpy().tolist(),
        lambda X: X.to_numpy(),
        lambda X: pa.Table.from_pandas(X),
    ],
)
def test_the_container_makes_no_difference(changed):
    X, y = mixed_table(120)
    expected = SVM().fit(X, y).predict_proba(X)
    assert SVM().fit(changed(X), y).predict_proba(changed(X)) == pytest.approx(expected)


@pytest.mark.parametrize(("axes", "classes"), KINDS)
def test_a_gap_is_the_median_and_an_unseen_value_adds_nothing(axes, classes):
    X, y = mixed_table(300, classes)
    svm = SVM(axes=axes, probability=False).fit(X, y)
    own = np.isin(y, [svm.machines_[0].positive, svm.machines_[0].negative]) | (axes != "duels")

    def place(**cells):
        return svm.project(X.head(5).assign(**cells), machine=0)

    median = X.age[own].quantile(0.5, "lower")
    assert place(age=np.nan) == pytest.approx(place(age=median))
    shares = X.colour[own].value_counts(normalize=True)
    mean = sum(share * place(colour=value) for value, share in shares.items())
    assert place(colour="mauve") == pytest.approx(mean)
    assert place(colour=None) == pytest.approx(mean)


def test_the_duels_together_agree_with_each_alone():
    X, y = mixed_table(300, 5)
    svm = SVM(probability=False).fit(X, y)
    rows = X.head(40).assign(colour=["mauve", "red", None, "blue"] * 10)
    for machine, values in zip(svm.machines_, svm.machine_values(rows).T, strict=True):
        own = np.isin(y, [machine.positive, machine.negative])
        alone = SVM(probability=False).fit(X[own], y[own] == machine.positive)
        assert values == pytest.approx(alone.decision_function(rows), abs=0.02)


def test_a_prediction_says_what_it_lacks():
    X, y = mixed_table(120)
    svm, complete = SVM().fit(X, y), X.dropna().head(3)
    with warnings.catch_warnings(action="error"):
        svm.predict(complete)
    with pytest.warns(GapWarning, match="1 of 3 rows a gap .'age'") as caught:
        svm.predict(complete.assign(age=[1, None, 3]))
    assert caught[0].filename == __file__
    with pytest.warns(GapWarning, match="3 of 3 rows a value that was never seen .'colour'"):
        svm.predict(complete.assign(colour="mauve"))


@pytest.mark.parametrize(("axes", "classes"), KINDS)
def test_a_stored_model_gives_the_same_bits(axes, classes, tmp_path):
    X, y = mixed_table(200, classes)
    svm, rows = SVM(axes=axes).fit(X, y), X.assign(colour=X.colour.replace("red", "mauve"))
    svm.save(tmp_path / "m.json")
    for again in load_model(tmp_path / "m.json"), pickle.loads(pickle.dumps(svm)):
        assert np.array_equal(again.predict_proba(rows), svm.predict_proba(rows))


def test_a_model_keeps_no_value_that_it_does_not_use(tmp_path):
    X, y = mixed_table(120)
    X = X.assign(name=[f"private {row}" for row in range(120)], site="private site")
    X.loc[0, "colour"] = "private colour"
    with pytest.warns(UserWarning, match="'name' is left out"):
        svm = SVM().fit(X, y, sample_weight=np.arange(120) > 0)
    svm.save(tmp_path / "m.json")
    assert "green" in (tmp_path / "m.json").read_text()
    assert "private" not in (tmp_path / "m.json").read_text()
    assert b"private" not in pickle.dumps(svm)


def test_many_values_that_mean_nothing_claim_no_signal():
    random = np.random.default_rng(0)
    X = pd.DataFrame({name: random.integers(80, size=400) for name in "ab"}).astype("category")
    low, _ = cross_validate(SVM(), X, np.arange(400) % 2).interval
    assert low < 0.5


def test_two_plain_columns_have_no_place_for_a_gap():
    X, y = mixed_table(60)
    with pytest.raises(SvmguiError, match=r"gap \(NaN\) in 'age'.*axes=\"learned\""):
        SVM().fit(X[NUMBERS], y)
    assert len(SVM(axes="learned").fit(X[NUMBERS], y).predict(X[NUMBERS])) == 60


def test_too_many_values_are_refused():
    X = pd.DataFrame({"code": [f"c{row % 5001}" for row in range(20_000)]})
    with pytest.raises(SvmguiError, match="'code' has 5,001 different values"):
        SVM().fit(X, np.arange(20_000) % 2)


@pytest.mark.parametrize("classes", [2, 5])
def test_text_that_gives_the_label_away_is_left_out_and_not_needed(classes):
    X, y = mixed_table(120, classes)
    leaky = X.assign(answer=np.char.upper(y))[["answer", *X.columns]]
    with pytest.warns(UserWarning, match="'answer' is left out.*pass it as numbers"):
        svm = SVM().fit(leaky, y)
    expected = SVM().fit(X, y).machine_values(X)
    for rows in X, leaky, pa.Table.from_pandas(X):
        np.testing.assert_allclose(svm.machine_values(rows), expected, atol=1e-2)
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert SVM().fit(leaky[["answer"]], y).score(leaky[["answer"]], y) == 1
        as_numbers = X[["dose", "town"]].assign(answer=pd.factorize(y)[0])
        assert SVM().fit(as_numbers, y).score(as_numbers, y) == 1
