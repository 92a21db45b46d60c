"""The process that makes a page: the picture, the facts in every language, and the script."""

import html
import math
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import Template

import numpy as np

from svmgui.core.model import Model
from svmgui.core.plane import AXES, usual_limits
from svmgui.document.fit import Fit
from svmgui.document.review import Figures, figures_on, fold_figures, recall_note
from svmgui.document.shown_settings import settings_that_apply
from svmgui.evaluation.validation import Validation, verdict_on
from svmgui.exports.javascript_module import literal, module_text
from svmgui.exports.terms import plane_of
from svmgui.plot.display import check_qt
from svmgui.runtime import errand
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, joined_names, languages, later, speaking, tr
from svmgui.runtime.watch import Watch
from svmgui.tables.words import MISSING, guard

_HERE = Path(__file__).parent
# The page's own texts. Its script fills in the values that are named in braces.
_WORDS = {
    "about": later(
        "This support vector machine was made with svmgui. It runs on your device, and nothing "
        "that you enter is sent anywhere."
    ),
    "picture": later("The regions in which the model gives each class"),
    "point": later(
        "Point at the picture, or click or tap to pin the cross. The arrow keys move it."
    ),
    "one": later("Classify one row"),
    "empty": later("Fill in a row to see its class."),
    "many": later("Classify rows from a spreadsheet"),
    "paste": later(
        "Paste rows here. Include the header row, or else keep the columns in this order: {columns}"
    ),
    "copy": later("Copy the predictions"),
    "copied": later("Copied. Paste them beside your rows."),
    "more": later("The first {shown} of {count} rows are shown. All are copied."),
    "model": later("About this model"),
    "class": later("Predicted class"),
    "name": later("Class"),
    "votes": later("Votes"),
    "probability": later("Probability"),
    "note": later("Note"),
    "unknown": later("A gap in {columns} counts as a typical value."),
    "unseen": later("“{cell}” in {column} was never seen, and counts as a typical value."),
    "outside": later("This is far outside the training data in {columns}."),
    "unlikely": later("The model's rule picks the class, which here is not the most probable."),
    "failed": later("Rows with no prediction: {count}. Their notes say why."),
    "gap": later("There is no prediction without a value for {columns}."),
    "word": later("There is no prediction: “{cell}” in {column} is unclear. Write it like 1234.5."),
    "far": later("There is no prediction: a value is too large, or has no logarithm."),
    "width": later("There is no prediction: the row needs {width} cells, and has {count}."),
    "lacks": later("The header row lacks these columns: {columns}."),
}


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
            task = tr("This model predicts “{label}”.", label=document.columns[-1])
            texts[code] = {
                "language": name,
                "task": task if fit.data else "",  # a stored model lacks the label's name
                "facts": list(_facts(fit, validation)),
                **{key: tr(text) for key, text in _WORDS.items()},
            }
    data = {
        "names": [info.name for info in fit.infos],
        "cells": [guard(info.name) for info in fit.infos],
        "colours": list(map(colour_of, fit.infos)),
        "columns": list(map(model.inputs.name, range(model.width))),
        "values": model.inputs.values,
        "usual": _usual_values(model),
        "missing": MISSING,
        "frame": frame,
        "texts": texts,
    }
    script = module_text(model), f"const PAGE = {literal(data)};\n", _read("page.js")
    return Template(_read("page.html")).substitute(
        title=html.escape(title), picture=b64encode(svg).decode(), script="\n".join(script)
    )


def _usual_values(model: Model) -> dict[int, list[float]]:
    """Return the limits beyond which a number is far out, rounded so as to give no cell away."""
    if model.ranges is None:
        return {}
    plane, limits = plane_of(model), {}
    for column, (low, high) in enumerate(usual_limits(model.ranges, plane).T.tolist()):
        if column in plane.used and column not in plane.inputs.text and low < high:
            step = 10 ** math.floor(math.log10((high - low) / 5))
            ends = [math.floor(low / step) * step, math.ceil(high / step) * step]
            limits[column] = np.power(10.0, ends).tolist() if column in plane.inputs.log else ends
    return limits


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
