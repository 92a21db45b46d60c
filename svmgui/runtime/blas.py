"""Holds OpenBLAS to one thread, since svmgui shares out its work among the cores itself.

Our matrices are small, and its own threads made some fits twenty times slower. We spread whole
machines over the cores instead, which also makes results independent of the number of cores.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_users = 0
_usual_threads: list[int] = []


@contextmanager
def single_threaded() -> Iterator[None]:
    """Hold OpenBLAS to one thread, in the whole process, until the last such block ends."""
    global _users
    with _lock:
        if _users == 0:
            _limit_pools()
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _resize_pools(_usual_threads)


@cache
def include_scipy() -> None:
    """Extend the limit to SciPy's own OpenBLAS, which is loaded late. Call this before use."""
    import scipy.linalg  # noqa: F401

    with _lock:
        if _users:
            _resize_pools(_usual_threads)
        _pools.cache_clear()
        if _users:
            _limit_pools()


def _limit_pools() -> None:
    _usual_threads[:] = [pool.num_threads for pool in _pools()]
    _resize_pools([1] * len(_usual_threads))


def _resize_pools(sizes: list[int]) -> None:
    for pool, size in zip(_pools(), sizes, strict=True):
        pool.set_num_threads(size)
        pool.clear_controlling_thread()  # or only this thread could resize it again


@cache
def _pools() -> list[Any]:
    """Find the thread pools that the whole process shares, as in NumPy's and SciPy's wheels."""
    libraries = ThreadpoolController().select(internal_api="openblas").lib_controllers
    return [library for library in libraries if library.threading_layer == "pthreads"]
