"""The Explain tab."""

import numpy as np

from tests.gui.user import (
    open_named_blobs,
    open_sample,
    pixels,
)


def test_the_probe_follows_is_pinned_and_lights_a_duel(user):
    panel = user.tab("Explain")
    user.hover(user.canvas, user.spot((-1.8, 1.3)))
    assert panel.accessibleDescription().endswith(
        "is A. A wins the vote against each of the other 3 classes."
    )
    user.keys("X")
    user.hover(user.canvas, user.spot((1, -1)))
    assert panel.explanation.label == 0
    user.drag(user.workspace.probe, (1.3, 1.8))
    assert (panel.explanation.label, len(user.document.X)) == (1, 120)
    index = next(k for k, row in enumerate(panel.rows) if row.duel == (1, 3))
    user.hover(panel, panel.row_rect(index).center())
    viewport = user.canvas.figure().viewport
    line = np.array([viewport.to_point(*place) for place in np.hstack(user.canvas.lit).T])
    assert np.abs(user.model.values(line)[4]).max() < 0.02


def test_a_tie_is_hatched_and_explained(user):
    open_sample(user, "voting-tie")
    user.hover(user.canvas, user.spot((-0.1, -0.2)))
    assert "A, B and C tie on votes. A wins, since" in user.tab("Explain").accessibleDescription()
    x, y = user.spot((-0.1, -0.2)).toTuple()
    assert len(np.unique(pixels(user.canvas)[y - 5 : y + 5, x - 5 : x + 5])) == 2
    user.use_strategy("eliminate")
    user.wait()
    assert len(np.unique(pixels(user.canvas)[y - 2 : y + 2, x - 2 : x + 2])) == 1


def test_a_point_on_the_boundary_is_said_to_be_there(user):
    open_sample(user, "homework")
    for nudge in (-1e-13, 1e-13):
        user.workspace.move_probe((0.75, 0.75 + nudge), pinned=True)
        assert "f = 0: the point is on the boundary" in user.tab("Explain").accessibleDescription()


def test_explain_says_from_which_probability_the_weights_give_the_label(user):
    open_named_blobs(user, ["No", "Yes"], kernel="linear", class_weight={"Yes": 20})
    user.hover(user.canvas, user.spot((0, 0)))
    turn = 100 / (1 + np.exp(-user.model.platt[0, 1]))
    said = user.tab("Explain").accessibleDescription()
    assert said.endswith(f"class weights give Yes wherever its probability is over {turn:.3g}%.")
