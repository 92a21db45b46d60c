"""The peers' fits, in a process that can be ended: some would take an hour."""

import multiprocessing
from functools import partial
from typing import NamedTuple

from benchmarks.common import Case, milliseconds

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["sklearn.svm", "sklearnex.svm", "benchmarks.common"])
_SLACK = 0.5  # seconds, for repeating a quick fit


class Timing(NamedTuple):
    milliseconds: float
    model: object  # None if it was stopped, and so would have taken longer


class Peers:
    def __init__(self):
        self._process = None

    def fastest(self, case, seconds, **more):
        """Intel's may run for `seconds`, and LIBSVM for as long as that took."""
        intel = self._fit(case, 1, seconds, more)
        libsvm = self._fit(case, 0, min(seconds, intel.milliseconds / 1000), more)
        finished = [timing for timing in (libsvm, intel) if timing.model is not None]
        return min(finished, key=lambda timing: timing.milliseconds, default=intel)

    def _fit(self, case, which, seconds, more):
        if self._process is None:
            self._pipe, theirs = _CONTEXT.Pipe()
            self._process = _CONTEXT.Process(target=_serve, args=(theirs,), daemon=True)
            self._process.start()
        self._pipe.send((case, which, more))
        self._pipe.recv()  # it has its points, and starts now
        if self._pipe.poll(max(seconds + 0.05, _SLACK)):
            return self._pipe.recv()
        self._process.kill()
        self._process = None
        return Timing(1000 * seconds, None)


def _serve(pipe):
    warm_up = Case("blobs", 200, 3)
    for peer in warm_up.peers():
        peer.fit(*warm_up.data())
    while True:
        case, which, more = pipe.recv()
        peer, data = case.peers(**more)[which], case.data()
        pipe.send(None)
        time = milliseconds(partial(peer.fit, *data), 0.1)
        pipe.send(Timing(time, (peer.support_, peer.dual_coef_)))
