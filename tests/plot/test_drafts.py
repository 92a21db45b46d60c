import numpy as np
import pytest

from svmgui.document.document import lettered_document
from svmgui.document.fit import fit_document
from svmgui.document.look import Look
from svmgui.plot.regions.strokes import stroke_lines
from svmgui.plot.regions.zones import CLASS_BITS, VOTES, WINNER, Zoning, scan, zone_codes
from svmgui.plot.scene import scene_of
from svmgui.plot.viewport import box_around, viewport_of
from svmgui.runtime.watch import Watch
from tests.problems import blobs

WHITE = 0xFFFFFFFF


def fitted(classes, **settings):
    document = lettered_document(*blobs(20 * classes, classes)).with_settings(**settings)
    return fit_document(document, Watch()).calibrated(Watch())


@pytest.mark.parametrize("strategy", ["vote", "ovr"])
@pytest.mark.parametrize("view", ["regions", "votes", "probability"])
@pytest.mark.parametrize(("grain", "ratio"), [(2, 1.0), (4, 1.0), (2, 1.5)])
def test_a_draft_shows_the_classes_that_the_model_predicts(strategy, view, grain, ratio):
    fit = fitted(4, strategy=strategy)
    scaling = fit.document.scaling
    viewport = viewport_of(box_around(fit.document.X, scaling), scaling, 403, 301)
    looks = (fit, viewport, Look(view), "#ffffff", "#000000", Watch(), ratio)
    draft, exact = scene_of(*looks, grain=grain).picture, scene_of(*looks).picture
    side = round(draft.viewport.width / draft.classes.shape[1])
    rows, columns = (np.indices(draft.classes.shape).reshape(2, -1) + 0.5) * side
    wanted = fit.model.predict(np.column_stack(draft.viewport.to_point(columns, rows)))
    assert np.mean(draft.classes.ravel() & CLASS_BITS == wanted) > 0.99
    assert np.mean(draft.pixels == exact.pixels) > 0.85
    rough, fine = (np.hstack(each.lines["boundary", "#000000"]) for each in (draft, exact))
    assert np.median(np.hypot(*(rough[:, :, None] - fine[:, None, :])).min(axis=1)) < 3


@pytest.mark.parametrize("tie_break", ["first", "score"])
@pytest.mark.parametrize("focus", [WINNER, 3])
def test_leaving_out_the_losers_machines_changes_no_pixel(tie_break, focus):
    """Random duels have many ties, and no clear winner."""
    rule = fitted(11, tie_break=tie_break).model.rule
    random = np.random.default_rng(0)
    zoning = Zoning(rule, margins=True, ambiguity=True, level=VOTES, focus=focus)
    v, u = (np.indices((4, 4)).reshape(2, -1) + 0.5) / 4
    weights = np.array([(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v])
    for _ in range(100):
        field = random.normal(size=(55, 1, 1)) + 0.3 * random.normal(size=(55, 2, 2))
        wanted, _lead = zone_codes(zoning, field.reshape(55, 4) @ weights)
        image = scan(zoning, field, 4, np.zeros((1, 1)), Watch().stop)
        assert image.ravel().tolist() == wanted.tolist()


@pytest.mark.parametrize("end", [(90, 10), (90, 40), (70, 70), (25, 90)])
@pytest.mark.parametrize(("dashes", "share"), [((), 1.0), ((1, 3), 0.25)])
def test_a_stroke_uses_as_much_ink_as_its_area(end, dashes, share):
    pixels = np.full((100, 100), WHITE, np.uint32)
    stroke_lines(pixels, [np.linspace((10, 10), end, 7).T], "#ff0000", 1.6, dashes)
    length = np.hypot(end[0] - 10, end[1] - 10)
    assert (1 - (pixels & 0xFF) / 255).sum() == pytest.approx(1.6 * length * share, abs=3)
    assert (pixels >> 16 == 0xFFFF).all()


def test_a_stroke_stays_within_the_picture():
    memory = np.full((30, 10), WHITE, np.uint32)
    lines = [np.array([[-20.0, 30.0], [5.0, 5.0]]), np.array([[5.0, 5.0], [-20.0, 30.0]])]
    stroke_lines(memory[10:20], lines, "#000000", 2.0)
    wanted = np.zeros((30, 10), bool)
    wanted[14:16] = wanted[10:20, 4:6] = True
    assert ((memory != WHITE) == wanted).all()
