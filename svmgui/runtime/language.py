"""The language in which people are spoken to. It is English unless a window or a command sets it.

Each message is a whole sentence with named values, so that a translator can put them in any order.
`scripts/update_catalogues.py` gathers the first arguments of `tr`, `tr_in`, `plural`, `refused` and
`later`.
"""

import gettext
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from svmgui.runtime.errors import SvmguiError

ENGLISH = "en"
DOMAIN = "svmgui"
CATALOGUES = Path(__file__).parents[1] / "locale"

_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "⁄": "/", "∕": "/", "÷": "/", "。": "."})
_code = ENGLISH
_catalogue = gettext.NullTranslations()


class _Translated(str):
    """A translated text that remembers its English, for wherever a program will read it."""

    english: str


def tr(text: str, /, **values: object) -> str:
    """Translate `text` and fill in its values. It is a literal, or one that `later` marked."""
    return _filled(_catalogue.gettext(text) if text else text, text, values)


def tr_in(context: str, text: str, /, **values: object) -> str:
    """Translate a word that has another meaning elsewhere. `context` tells the two apart."""
    return _filled(_catalogue.pgettext(context, text), text, values)


def plural(one: str, many: str, count: int, /, **values: object) -> str:
    """Translate the form that suits the count, which the texts may name as {count}."""
    english = one if count == 1 else many
    return _filled(_catalogue.ngettext(one, many, int(count)), english, {"count": count, **values})


def refused(text: str, /, **values: object) -> SvmguiError:
    """Make the error to raise for bad input. Its message is translated as by `tr`."""
    return SvmguiError(tr(text, **values))


def later(text: str) -> str:
    """Mark a text in a table or a constant for translation. Whoever shows it calls `tr`."""
    return text


def joined(*sentences: str) -> str:
    """Join the sentences that are not empty. Not every language puts a space between them."""
    return _chained(later("{earlier} {next}"), sentences)


def joined_names(names: Iterable[str]) -> str:
    """Join names into a list within a sentence, with the language's own comma."""
    return _chained(later("{earlier}, {next}"), names)


def with_plain_signs(typed: str) -> str:
    """Turn the digits and signs of other keyboards, in a typed number or formula, into ASCII.

    Powers, subscripts and fractions stay as they are, since 10² is not 102.
    """
    return "".join(
        letter
        if unicodedata.decomposition(letter).startswith(("<super>", "<sub>", "<fraction>"))
        else unicodedata.normalize("NFKC", letter)
        for letter in typed
    ).translate(_SIGNS)


def in_english(message: object) -> str:
    """Return the English of what `tr` gave, or of a refusal. Other text is left as it is."""
    if isinstance(message, SvmguiError) and message.args:
        message = message.args[0]
    return message.english if isinstance(message, _Translated) else str(message)


def _chained(link: str, texts: Iterable[str]) -> str:
    """Join texts so that the result still knows its English, which `str.join` would lose."""
    chain = ""
    for text in filter(None, texts):
        chain = tr(link, earlier=chain, next=text) if chain else text
    return chain


def _filled(text: str, english: str, values: dict[str, object]) -> str:
    filled = text.format(**values) if values else text
    if _code == ENGLISH:
        return filled
    originals = {
        name: in_english(value) if isinstance(value, _Translated | SvmguiError) else value
        for name, value in values.items()
    }
    translated = _Translated(filled)
    translated.english = english.format(**originals) if values else english
    return translated


@cache
def languages() -> dict[str, str]:
    """Return each language's own name for itself, by its code. Each catalogue adds one."""
    codes = sorted(path.parents[1].name for path in CATALOGUES.glob(f"*/LC_MESSAGES/{DOMAIN}.mo"))
    return {code: _catalogue_of(code).gettext(_OWN_NAME) for code in (ENGLISH, *codes)}


_OWN_NAME = later("English")  # a catalogue gives its own language's name here


def current_language() -> str:
    """Return the code of the language in use, such as "en"."""
    return _code


def use_language(code: str) -> None:
    """Speak this language from now on, in every thread of this process."""
    global _code, _catalogue
    if code not in languages():
        raise SvmguiError(f"There is no language {code!r}. Choose from {', '.join(languages())}.")
    _code, _catalogue = code, _catalogue_of(code)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Speak this language until the block ends."""
    usual = _code
    use_language(code)
    try:
        yield
    finally:
        use_language(usual)


def _catalogue_of(code: str) -> gettext.NullTranslations:
    if code == ENGLISH:
        return gettext.NullTranslations()
    return gettext.translation(DOMAIN, CATALOGUES, [code])
