"""Ctrl+C during machine code is noticed when its result is made into Python's objects."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svmgui.runtime.compiled import compiled

INTERRUPTED = """
import _thread, signal, threading
import numpy as np
from svmgui.runtime.native.job import job_of
from svmgui.runtime.native.numba_internals import Dispatcher, machine_code
from tests.runtime import test_interrupts as loops

def interrupt(flags):
    while not flags[0]:
        pass
    _thread.interrupt_main()
    flags[1] = 1

signal.signal(signal.SIGINT, signal.default_int_handler)
for loop in (loops.array, loops.pair, loops.named):
    flags = np.zeros(2, np.int64)
    call = Dispatcher(loop, otherwise=None).install(machine_code(job_of(loop, (flags,))))
    threading.Thread(target=interrupt, args=[flags]).start()
    try:
        call(flags)
    except KeyboardInterrupt:
        print("interrupted", np.size(call(flags)))
"""


class Named(NamedTuple):
    first: np.ndarray
    second: np.ndarray


@compiled
def array(flags):
    """Says that it has begun, and waits to be let go."""
    flags[0] = 1
    while not flags.copy()[1]:
        pass
    return np.ones(3)


@compiled
def pair(flags):
    return array(flags), np.zeros(3)


@compiled
def named(flags):
    return Named(array(flags), np.zeros(3)), Named(np.ones(3), np.ones(3))


def test_it_raises_keyboard_interrupt_and_the_loop_still_works():
    command = [sys.executable, "-c", INTERRUPTED]
    root = Path(__file__).parents[2]
    done = subprocess.run(command, capture_output=True, text=True, cwd=root, timeout=120)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == ["interrupted 3", "interrupted 6", "interrupted 12"]
