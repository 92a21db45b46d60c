"""Every language has every message, with the same values in it."""

import io
import pickle
from string import Formatter

import pytest
from babel.messages import mofile

from scripts.update_catalogues import codes, messages, path_of, read, unfinished
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import in_english, languages, speaking, tr

UPDATE = "run `python -m scripts.update_catalogues`"


def placeholders(text):
    return {parsed[1:] for parsed in Formatter().parse(text) if parsed[1] is not None}


def keys(catalogue):
    return {(message.context, message.id) for message in catalogue if message.id}


def test_each_catalogue_is_a_language():
    assert languages()["zh"] == "简体中文"
    assert [*languages()] == ["en", *codes()]


@pytest.mark.parametrize("code", codes())
def test_no_entry_is_missing_or_left_over(code):
    catalogue = read(code)
    assert keys(catalogue) == keys(messages()), UPDATE
    assert unfinished(catalogue) == []


@pytest.mark.parametrize("code", codes())
def test_a_translation_has_the_placeholders_of_its_english(code):
    for message in read(code):
        english = message.id[-1] if message.pluralizable else message.id
        forms = message.string if message.pluralizable else [message.string]
        assert not english or all(placeholders(form) == placeholders(english) for form in forms), (
            english
        )


@pytest.mark.parametrize("code", codes())
def test_the_compiled_catalogue_is_up_to_date(code):
    compiled = io.BytesIO()
    mofile.write_mo(compiled, read(code))
    with path_of(code).with_suffix(".mo").open("rb") as file:
        stored = mofile.read_mo(file)
    fresh = mofile.read_mo(io.BytesIO(compiled.getvalue()))
    assert [(m.id, m.string) for m in stored if m.id] == [(m.id, m.string) for m in fresh if m.id]


def test_a_message_keeps_its_english_inside_another_and_between_processes():
    with speaking("zh"):
        refusal = SvmguiError(tr("{first}: {count:,}", first=tr("English"), count=1200))
    refusal = pickle.loads(pickle.dumps(refusal))
    assert str(refusal) == "简体中文: 1,200"
    assert in_english(refusal) == "English: 1,200"
    assert tr("English") == "English"
