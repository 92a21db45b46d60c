"""Compile, or load, the loops that the window needs, before the first real fit."""

import threading
from dataclasses import replace

import numpy as np

from svmgui.analysis.explanation import explain
from svmgui.core.duels import signed_sums
from svmgui.document.document import Document
from svmgui.document.fit import fit_document
from svmgui.document.look import Look
from svmgui.picture.scene import scene_of
from svmgui.picture.viewport import Viewport
from svmgui.runtime.watch import Watch

_lock = threading.Lock()
_done = False


def is_under_way() -> bool:
    """While it is, fits wait for it and cannot be cancelled."""
    return _lock.locked()


def warm_up(watch: Watch) -> None:
    """The probe runs on the GUI thread, which must never be the one that compiles."""
    global _done
    with _lock:
        if _done:
            return
        watch.begin("Preparing the solver")
        points = np.array([[0.0, 0], [1, 0], [0, 1]])
        document = Document().with_class("C").added(points, np.arange(3))
        fit = fit_document(document, Watch())
        for strategy in ("vote", "eliminate"):
            settings = replace(document.settings, strategy=strategy)
            explain(replace(fit.model, settings=settings, platt=np.ones((3, 2))), (0.0, 0.0))
        signed_sums(fit.model.rule, np.zeros((3, 1)))
        scene_of(fit, Viewport(-1, 2, 0.1, 0.1, 30, 30), Look(), "#ffffff", "#000000", Watch())
        _done = True
