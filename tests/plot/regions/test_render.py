from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmgui import SVM, SvmguiError
from svmgui.core.fitting import warm_start
from svmgui.core.solvers.hinge import fit_hinge
from svmgui.document.document import lettered_document
from svmgui.document.fit import fit_document
from svmgui.document.look import Look
from svmgui.plot.palette import channels, style_colour, style_shape
from svmgui.plot.regions.zones import AMBIGUOUS, CLASS_BITS, LEVEL_SHIFT
from svmgui.plot.scene import scene_of
from svmgui.plot.viewport import box_around, ticks, viewport_of
from svmgui.runtime.watch import Watch
from tests.problems import KERNELS, STRATEGIES, blobs


def exact(svm, points):
    """From every machine's value at every point, with no grid."""
    scores = svm.decision_function(points)
    return scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)


@settings(max_examples=60)
@given(
    st.integers(0, 10**6),
    st.sampled_from([2, 3, 7]),
    st.sampled_from(KERNELS),
    st.sampled_from(STRATEGIES),
    st.sampled_from(["first", "score"]),
    st.floats(-1.5, 1.5),
    st.sampled_from([0.3, 4, 40]),
)
def test_grids_give_exactly_what_the_machines_do(
    seed, classes, kernel, strategy, ties, log_gamma, reach
):
    svm = SVM(
        kernel=kernel, strategy=strategy, tie_break=ties, gamma=10**log_gamma, probability=False
    )
    svm.fit(*blobs(70, classes, seed))
    xs, ys = np.linspace(-reach, reach, 333), np.linspace(reach, -reach, 251)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    expected = exact(svm, points)
    assert (svm.predict_grid(xs, ys).ravel() == expected).all()
    assert (svm.predict(points) == expected).all()


@pytest.mark.parametrize("classes", [2, 5])
def test_so_do_those_of_a_large_model(classes):
    X, y = blobs(14_000, classes, spread=1.5)
    svm = SVM(probability=False).fit(X, y)
    assert (svm.predict(X) == exact(svm, X)).all()


def test_uneven_and_bad_axes():
    svm = SVM().fit(*blobs(40, 3))
    xs = np.geomspace(0.1, 3, 50)
    assert (
        svm.predict_grid(xs, [0.5])[0] == exact(svm, np.column_stack([xs, np.full(50, 0.5)]))
    ).all()
    assert svm.predict_grid([], [1, 2]).shape == (2, 0)
    with pytest.raises(SvmguiError, match="ys must be"):
        svm.predict_grid(xs, [[1]])


def scene_and_pixels(look, classes=4, **chosen):
    X, y = blobs(80, classes, seed=3)
    document = lettered_document(X * (50, 1) + (1000, 0), y).with_settings(
        standardize=True, **chosen
    )
    fit = fit_document(document, Watch()).calibrated(Watch())
    viewport = viewport_of(box_around(document.X, document.scaling), document.scaling, 500, 400)
    centres = np.stack(
        viewport.to_point(*np.meshgrid(np.arange(500) + 0.5, np.arange(400) + 0.5)), axis=-1
    )
    return (
        fit.model,
        scene_of(fit, viewport, look, "#ffffff", "#000000", Watch()),
        centres.reshape(-1, 2),
    )


def right_to_a_pixel(shown, truth):
    truth = truth.reshape(shown.shape)
    nearby = np.lib.stride_tricks.sliding_window_view(truth, (3, 3)).reshape(398, 498, 9)
    return (nearby == shown[1:-1, 1:-1, None]).any(axis=2).mean() > 0.9999


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("kernel", KERNELS)
def test_regions_votes_and_hatching_are_right_to_a_pixel(strategy, kernel):
    model, scene, centres = scene_and_pixels(Look("votes"), kernel=kernel, strategy=strategy)
    codes, labels, votes = (
        scene.picture.classes,
        model.scores(centres).argmax(axis=0),
        model.votes(centres),
    )
    own = votes[labels, np.arange(len(labels))]
    hatched = {"ovr": votes.sum(axis=0) != 1, "vote": (votes == own).sum(axis=0) > 1}.get(
        strategy, 0 * own
    )
    assert right_to_a_pixel(codes & CLASS_BITS, labels)
    assert right_to_a_pixel(codes >> LEVEL_SHIFT, votes.sum(axis=0) if strategy == "ovr" else own)
    assert right_to_a_pixel(codes & AMBIGUOUS > 0, hatched)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_lines_lie_at_zero_and_one_and_free_vectors_on_them(kernel):
    model, scene, _ = scene_and_pixels(Look(), classes=2, kernel=kernel)
    viewport = scene.picture.viewport
    assert {stroke for stroke, _ in scene.picture.lines} == {"boundary", "margin"}
    for (stroke, _), lines in scene.picture.lines.items():
        f = model.values(np.column_stack(viewport.to_point(*np.hstack(lines))))[0]
        assert np.abs(np.abs(f) - (stroke == "margin")).max() < 0.015
    margins = np.hstack(
        [
            line
            for (stroke, _), lines in scene.picture.lines.items()
            if stroke == "margin"
            for line in lines
        ]
    )
    gaps = np.hypot(*(viewport.to_pixels(scene.marks.free)[:, :, None] - margins[:, None])).min(
        axis=1
    )
    assert len(gaps) >= 2
    assert gaps.max() < 4  # half the distance between vertices


def test_probability_contours_are_where_their_captions_say():
    model, scene, centres = scene_and_pixels(Look("probability", focus=1))
    picture = scene.picture
    assert {caption.text for caption in picture.captions} >= {"10%", "50%"}
    for text, places, _ in picture.captions:
        points = np.array([picture.viewport.to_point(*place) for place in places]).reshape(-1, 2)
        assert model.probabilities(points)[1] == pytest.approx(int(text[:-1]) / 100, abs=0.01)
    differs = (model.probabilities(centres).argmax(axis=0) != model.predict(centres)).reshape(
        400, 500
    )
    hatching = picture.pixels == 0xFF616161
    assert differs[hatching].mean() > 0.9
    assert hatching[differs].mean() == pytest.approx(1 / 7, abs=0.03)


def test_an_edit_refits_only_its_own_machines_and_ends_as_a_cold_fit_does(monkeypatch):
    random, fitted = np.random.default_rng(0), []
    monkeypatch.setattr(
        warm_start,
        "fit_hinge",
        lambda t, sides, *rest: fitted.append(len(sides)) or fit_hinge(t, sides, *rest),
    )
    fit = fit_document(lettered_document(*blobs(100, 5)), Watch())
    for turn in range(40):
        document, row, place = fit.document, random.integers(70, size=1), random.normal(size=(1, 2))
        edits = [
            document.added(place, 2),
            document.moved(row, place),
            document.removed(row),
            document.relabelled(row, 1),
            document.removed(random.integers(70, size=3)),
        ]
        fitted.clear()
        fit = fit_document(edits[turn % 5].added(place[: 3 * (turn % 10 == 9)], 0), Watch(), fit)
        assert fitted == [4] or turn % 5 > 2
        cold = fit_document(fit.document, Watch()).model
        assert fit.model.values(document.X) == pytest.approx(cold.values(document.X), abs=1e-3)
        machines = fit.model.machines
        assert (fit.data.X[machines.rows, 0] == machines.x1).all()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_deleting_points_at_small_C_leaves_the_bias_where_a_cold_fit_has_it(kernel):
    for seed in range(150):
        document = lettered_document(*blobs(24, 2, seed)).with_settings(kernel=kernel, C=0.03)
        fit = fit_document(document, Watch())
        for _ in range(6):
            fit = fit_document(fit.document.removed(np.array([0])), Watch(), fit)
            cold = fit_document(fit.document, Watch()).model
            assert fit.model.values(document.X) == pytest.approx(cold.values(document.X), abs=1e-3)


def test_no_two_classes_look_alike():
    assert len({(style_colour(k % 8), style_shape(k)) for k in range(64)}) == 64
    colours = [channels(style_colour(k)) for k in range(32)]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 40


def test_ticks_are_round_and_distinct():
    assert [text for _, text in ticks(-0.25, 0.45, 0.15)] == ["−0.2", "0.0", "0.2", "0.4"]
    assert [text for _, text in ticks(1e9, 1e9 + 1, 0.5)] == [
        "1000000000.0",
        "1000000000.5",
        "1000000001.0",
    ]
    assert [text for _, text in ticks(0, 2.1e-20, 1e-20)] == ["0", "1e−20", "2e−20"]
