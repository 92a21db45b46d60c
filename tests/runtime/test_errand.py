"""A request to another process."""

import pytest

from svmgui.runtime import errand
from svmgui.runtime.language import languages, speaking

ECHO = """
from svmgui.runtime import errand
from svmgui.runtime.language import tr

errand.answer(tr(errand.request()))
"""


@pytest.mark.parametrize(("code", "name"), languages().items())
def test_it_speaks_the_language_of_its_caller(tmp_path, monkeypatch, code, name):
    (tmp_path / "echo.py").write_text(ECHO)
    monkeypatch.syspath_prepend(tmp_path)
    with speaking(code):
        assert errand.ask("echo", "English", "The echo") == name
