"""A request to another process."""

import _thread
import signal
import threading
import time

import pytest

from svmgui.runtime import errand
from svmgui.runtime.language import languages, speaking

ECHO = """
from svmgui.runtime import errand
from svmgui.runtime.language import tr

errand.answer(tr(errand.request()))
"""
BUSY = """
import faulthandler, threading, time
from svmgui.runtime import errand

faulthandler.dump_traceback_later(60, exit=True)
asked = errand.request()
threading.Thread(target=errand.wait_for_caller, daemon=True).start()
time.sleep(0.2)
import scipy.linalg
print("a stray line", flush=True)
errand.answer(asked)
"""
PATIENT = """
import faulthandler
from svmgui.runtime import errand

faulthandler.dump_traceback_later(30, exit=True)
note = errand.request()
note.touch()
note.write_text(f"called off: {errand.wait_for_caller()}")
"""


@pytest.mark.parametrize(("code", "name"), languages().items())
def test_it_speaks_the_language_of_its_caller(tmp_path, monkeypatch, code, name):
    (tmp_path / "echo.py").write_text(ECHO)
    monkeypatch.syspath_prepend(tmp_path)
    with speaking(code):
        assert errand.ask("echo", "English", "The echo") == name


def test_it_may_load_libraries_and_print_while_it_listens_for_its_caller(tmp_path, monkeypatch):
    (tmp_path / "busy.py").write_text(BUSY)
    monkeypatch.syspath_prepend(tmp_path)
    assert errand.ask("busy", 7, "The errand") == 7


def test_an_interrupt_that_is_no_signal_calls_it_off(tmp_path, monkeypatch):
    """That is how Jupyter interrupts a kernel on Windows."""
    (tmp_path / "patient.py").write_text(PATIENT)
    monkeypatch.syspath_prepend(tmp_path)
    note = tmp_path / "note"

    def interrupt():
        while not note.exists():
            time.sleep(0.02)
        _thread.interrupt_main()

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            errand.ask("patient", note, "The errand")
    finally:
        signal.signal(signal.SIGINT, usual)
    assert note.read_text() == "called off: True"
