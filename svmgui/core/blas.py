"""BLAS on the calling thread alone.

Our matrices are small, and BLAS's own threads made some fits twenty times slower. We spread whole
machines over the cores instead, which also makes results independent of the number of cores.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit = ExitStack()
_users = 0


@contextmanager
def single_threaded() -> Iterator[None]:
    """The limit holds for the whole process, so it ends when its last user does."""
    global _users
    with _lock:
        if _users == 0:
            _limit.enter_context(_libraries().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
