"""Bring every language's catalogue up to date with the source, and compile it.

python -m scripts.update_catalogues [NEW_LANGUAGE_CODE]
"""

import json
import sys
from datetime import datetime
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_dir

from svmgui.runtime.language import CATALOGUES, DOMAIN

ROOT = Path(__file__).parents[1]
KEYWORDS = {
    "tr": None,
    "refused": None,
    "later": None,
    "require": (2,),
    "plural": (1, 2),
    "tr_in": ((1, "c"), 2),
}
_NO_DATE = datetime(2000, 1, 1)  # the history has the dates, and a rerun should change nothing


def messages():
    """All that there is to translate."""
    found = Catalog(creation_date=_NO_DATE)
    for file, _, text, _, context in extract_from_dir(ROOT / "svmgui", keywords=KEYWORDS):
        found.add(text, locations=[(Path(file).as_posix(), None)], context=context)
    for sample in json.loads((ROOT / "samples" / "index.json").read_bytes()):
        for text in filter(None, (sample["title"], sample["caption"], sample["credit"])):
            found.add(text, locations=[("samples", None)])
    return found


def path_of(code):
    return CATALOGUES / code / "LC_MESSAGES" / f"{DOMAIN}.po"


def read(code):
    if not path_of(code).exists():
        header = {"header_comment": "", "project": DOMAIN, "revision_date": _NO_DATE}
        return Catalog(code, fuzzy=False, **header)
    with path_of(code).open("rb") as file:
        return pofile.read_po(file)


def write(code, catalogue):
    path = path_of(code)
    catalogue.msgid_bugs_address = " "
    for message in catalogue:
        message.flags.discard("python-format")  # a % is only ever a per cent sign
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True, sort_by_file=True)
    with path.with_suffix(".mo").open("wb") as file:
        mofile.write_mo(file, catalogue)


def unfinished(catalogue):
    """The entries that are empty, or only a guess from a like one."""
    return [
        message.id
        for message in catalogue
        if message.id
        and (message.fuzzy or not all(message.string if message.pluralizable else [message.string]))
    ]


def codes():
    return sorted(path.name for path in CATALOGUES.glob("*"))


if __name__ == "__main__":
    template = messages()
    for code in {*codes(), *sys.argv[1:]}:
        catalogue = read(code)
        catalogue.update(template)
        write(code, catalogue)
        print(f"{path_of(code)}: {len(unfinished(catalogue))} entries to translate")
