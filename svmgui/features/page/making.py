"""The process that makes a page: the picture, the facts in every language, and the script."""

import html
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import Template

import numpy as np

from svmgui.core.plane import AXES
from svmgui.document.fit import Fit
from svmgui.document.review import Figures, figures_on, fold_figures, recall_note
from svmgui.document.shown_settings import settings_that_apply
from svmgui.evaluation.validation import Validation, verdict_on
from svmgui.exports.javascript_module import literal, module_text
from svmgui.plot.display import check_qt
from svmgui.runtime import errand
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, joined_names, languages, speaking, tr
from svmgui.runtime.watch import Watch
from svmgui.tables.words import MISSING, guard

_HERE = Path(__file__).parent


def page_text(fit: Fit, title: str, validation: Validation | None, points: bool) -> str:
    """Return the page. Nothing of the user's enters it but through `literal` or `html.escape`."""
    from svmgui.features.page.picture import picture_of
    from svmgui.plot.scene import colour_of

    document, model = fit.document, fit.model.trimmed()
    training = replace(document.removed(np.flatnonzero(document.test)), unlabelled=None)
    shown = fit if document.model else Fit(training, fit.model, fit.model.predict(training.X))
    svg, frame = picture_of(shown, validation, points)
    texts = {}
    for code, name in languages().items():
        with speaking(code):
            texts[code] = {"language": name, "facts": list(_facts(fit, validation)), **_words()}
    data = {
        "names": [info.name for info in fit.infos],
        "cells": [guard(info.name) for info in fit.infos],
        "colours": list(map(colour_of, fit.infos)),
        "columns": list(map(model.inputs.name, range(model.width))),
        "values": model.inputs.values,
        "missing": MISSING,
        "frame": frame,
        "texts": texts,
    }
    script = module_text(model), f"const PAGE = {literal(data)};\n", _read("page.js")
    return Template(_read("page.html")).substitute(
        title=html.escape(title), picture=b64encode(svg).decode(), script="\n".join(script)
    )


def _read(name: str) -> str:
    return (_HERE / name).read_text("utf-8")


def _facts(fit: Fit, validation: Validation | None) -> Iterator[tuple[str, str]]:
    """Say how well the model does, and what it is."""
    document, model = fit.document, fit.model

    def measured(figures: Figures) -> str:
        recall = recall_note(document, figures)
        return "\n".join(filter(None, [verdict_on(figures.score, model.settings), recall]))

    if validation:
        yield tr("Cross-validated accuracy"), measured(fold_figures(document, validation))
    if document.test.any():
        yield tr("Test accuracy"), measured(figures_on(fit, Watch(), test=True))
    elif not validation:
        yield tr("Accuracy"), tr("It was not measured when this page was made.")
    if fit.data:
        yield tr("Training rows"), f"{len(fit.data.X):,}"
    yield tr("Classes"), joined_names(info.name for info in fit.infos)
    yield tr("Axes"), tr(AXES[model.settings.axes])
    for setting in settings_that_apply(document).values():
        if text := setting.in_report(document):
            yield tr(setting.title), text
    if cautions := joined(*model.cautions()):
        yield tr("Note"), cautions


def _words() -> dict[str, str]:
    """Return the page's own texts. Its script fills in the values that are named in braces."""
    return {
        "about": tr(
            "This support vector machine was made with svmgui. It runs on your device, and nothing "
            "that you enter is sent anywhere."
        ),
        "picture": tr("The regions in which the model gives each class"),
        "point": tr("Point at the picture, or tap it. The arrow keys move the cross."),
        "one": tr("Classify one row"),
        "empty": tr("Fill in a row to see its class."),
        "many": tr("Classify rows from a spreadsheet"),
        "paste": tr(
            "Paste rows here. Include the header row, or else keep the columns in this order: "
            "{columns}"
        ),
        "copy": tr("Copy the predictions"),
        "copied": tr("Copied. Paste them beside your rows."),
        "more": tr("The first {shown} of {count} rows are shown. All are copied."),
        "model": tr("About this model"),
        "class": tr("Predicted class"),
        "name": tr("Class"),
        "votes": tr("Votes"),
        "probability": tr("Probability"),
        "note": tr("Note"),
        "unknown": tr("A typical value stands in for what is missing or unknown: {columns}."),
        "gap": tr("There is no prediction without a value for {columns}."),
        "word": tr(
            "There is no prediction: “{cell}” in {column} is unclear. Write it like 1234.5."
        ),
        "far": tr("There is no prediction: a value is too large, or has no logarithm."),
        "width": tr("There is no prediction: the row needs {width} cells, and has {count}."),
        "lacks": tr("The header row lacks these columns: {columns}."),
    }


def main() -> None:
    """Answer with the page's text."""
    request = errand.request()
    try:
        check_qt(window=False)
        errand.answer(page_text(*request))
    except SvmguiError as error:
        errand.answer(error)


if __name__ == "__main__":
    main()
