"""Every language has every message, with the same values in it."""

import ast
import io
import pickle
from string import Formatter

import pytest
from babel.messages import mofile

from scripts.update_catalogues import ROOT, codes, messages, path_of, read, unfinished
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import in_english, joined, joined_names, languages, speaking, tr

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


def test_sentences_and_names_are_joined_as_each_language_does():
    assert joined("One.", "", "Two.") == "One. Two."
    assert joined_names("AC") == "A, C"
    with speaking("zh"):
        assert joined("一。", "", "二。") == "一。二。"
        assert joined_names("AC") == "A、C"
        assert in_english(joined_names("AC")) == "A, C"


# The places of the texts among each function's arguments.
TEXTS_OF = {"tr": [0], "refused": [0], "later": [0], "require": [1], "tr_in": [1], "plural": [0, 1]}
TRANSLATORS = {"tr", "refused", "tr_in", "plural", "translated", "joined", "joined_names"}


def name_called(node):
    return getattr(node.func, "id", None) if isinstance(node, ast.Call) else None


def run_once(node):
    """What runs on import, and in a cached function, which would keep the first language."""
    yield node
    children = [] if isinstance(node, ast.Raise) else ast.iter_child_nodes(node)  # never cached
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        decorators = getattr(node, "decorator_list", [])
        names = {ast.unparse(each).partition("(")[0] for each in decorators}
        if not names & {"cache", "lru_cache"}:
            children = [node.args, *decorators]
    for child in children:
        yield from run_once(child)


def misuses(source):
    tree = ast.parse(source)
    for node in run_once(tree):
        if name_called(node) in TRANSLATORS:
            yield node.lineno, "too early"
    for node in ast.walk(tree):
        if (name := name_called(node)) not in TEXTS_OF:
            continue
        texts = [node.args[place] for place in TEXTS_OF[name]]
        if any(isinstance(text, ast.JoinedStr | ast.BinOp) for text in texts):
            yield node.lineno, "not a literal"
        given = {keyword.arg for keyword in node.keywords}
        is_plain = None not in given and all(isinstance(text, ast.Constant) for text in texts)
        if is_plain and name != "later":
            wanted = {field for text in texts for field, *_ in placeholders(text.value)}
            if wanted - ({"count"} if name == "plural" else set()) != given:
                yield node.lineno, "other values"


def test_nothing_is_translated_too_early_or_with_the_wrong_values():
    found = [
        (path.relative_to(ROOT).as_posix(), *misuse)
        for path in (ROOT / "svmgui").rglob("*.py")
        for misuse in misuses(path.read_text(encoding="utf-8"))
    ]
    assert found == []


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("TITLES = [tr('A')]", "too early"),
        ("class A:\n  title = tr_in('a', 'A')", "too early"),
        ("def f(title=tr('A')): pass", "too early"),
        ("@cache\ndef f(): return tr('A')", "too early"),
        ("def f(a): return tr(f'{a}')", "not a literal"),
        ("def f(a): return tr('A' + a)", "not a literal"),
        ("def f(a): return tr('{a}')", "other values"),
        ("def f(a): return tr('{a.name}', a=a)", "other values"),
        ("def f(a): return plural('{count} A', '{count} As', 2, a=a)", "other values"),
    ],
)
def test_each_misuse_is_seen(source, fault):
    assert [found for _, found in misuses(source)] == [fault]
