"""`svmgui train`, and its report."""

import re
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from svmgui.analysis.formula import column_terms, linear_formulas
from svmgui.analysis.nu import shares_of
from svmgui.analysis.pulls import column_pulls, strongest
from svmgui.cli.arguments import (
    command,
    data_flags,
    flag,
    given_settings,
    model_output_flag,
    settings_flags,
)
from svmgui.cli.data import read_data, training_of, with_test_file
from svmgui.cli.output import note, table_lines, watched, write
from svmgui.core.fitting.threshold import unsupported_aim
from svmgui.core.fitting.training import problem_of
from svmgui.core.plane import AXES, Plane
from svmgui.document.duels import duels_of
from svmgui.document.exporting import export
from svmgui.document.fit import Fit, fit_document
from svmgui.document.review import (
    Figures,
    class_table,
    data_facts,
    figures_on,
    fold_figures,
    give_away_note,
    recall_note,
    shift_note,
)
from svmgui.evaluation.validation import Validation, cross_validate, verdict_on
from svmgui.exports.formats import refusal
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_QUICK_EFFORT = 0.6  # the report on a slower fit leaves out cross-validation,
_FEW_POINTS = 5000  # unless it has fewer points than this
_MAIN_COLUMNS = 3
_MOST_MACHINES = 10
_HARDEST_DUELS = 5
_LIST_WIDTH = 80

Line = tuple[str, object]


@command(
    data_flags,
    flag("--test", metavar="FILE", help="a table on which to score the model; columns go by name"),
    flag("--validate", action="store_true", help="cross-validate even if that is slow"),
    model_output_flag(required=False),
    settings_flags,
)
def train(arguments: Namespace) -> None:
    """Fit, print a report, and write the model if asked."""
    document = read_data(arguments, given_settings(arguments)).document
    data, settings, *_ = training_of(document)
    if arguments.test:
        document = with_test_file(document, arguments)
    output = arguments.output
    if output and (reason := refusal(settings, len(data.classes), Path(output).suffix)):
        raise SvmguiError(reason)
    with watched() as watch:
        fit = fit_document(document, watch)
        fit = fit.calibrated(watch) if settings.probability and output else fit
        validation, verdict = _validated(fit, arguments, watch)
        notes = export(fit, output, watch, validation, points=arguments.points) if output else []
        lines = [*_model_lines(fit, watch), *_threshold_lines(fit), ("cross-validated", verdict)]
        if validation:
            lines += _figures_lines(fit, fold_figures(document, validation), "cross-validated")
            lines += _hardest_duels(fit, validation)
        if document.test.any():
            tested = figures_on(fit, watch, test=True)
            size = len(tested.rows)
            lines.append(("test accuracy", f"{tested.score.in_full()} (of {size:,} points)"))
            lines += _figures_lines(fit, tested, "test")
    if output:
        lines.append(("written to", output))
    write("".join(f"{name:<19}{value}\n" for name, value in lines))
    if hint := fit.hint(validation.score if validation else None):
        remedy = hint.remedy.title
        notes = [each for each in notes if each != hint.text]  # the export may have said it
        notes.append(hint.text + (f" Try this: {remedy[0].lower()}{remedy[1:]}." if remedy else ""))
    note(notes)


def _validated(fit: Fit, arguments: Namespace, watch: Watch) -> tuple[Validation | None, str]:
    """Return the cross-validation and its verdict, or None and the reason for leaving it out."""
    data, settings, *_ = training_of(fit.document)
    if not (arguments.validate or fit.effort < _QUICK_EFFORT or len(data.X) < _FEW_POINTS):
        return None, "left out, since it is slow; --validate asks for it"
    try:
        validation = cross_validate(data, settings, watch)
    except SvmguiError as error:
        return None, f"left out. {error}"
    return validation, verdict_on(validation.score, settings)


def _model_lines(fit: Fit, watch: Watch) -> Iterator[Line]:
    model = fit.model
    data = training_of(fit.document).data
    yield "points", f"{len(data.X):,} in {len(data.classes)} classes"
    if data.subjects is not None:
        name = fit.document.own_cells.group_name
        yield "groups", f"{len(np.unique(data.subjects)):,} subjects, by {name!r}"
    for title, text in data_facts(fit.document):
        for place, line in enumerate(textwrap.wrap(text, _LIST_WIDTH)):
            yield "" if place else title.lower(), line
    if warning := give_away_note(fit.document):
        yield "note", warning
    yield from _axes_lines(fit)
    if "formula" in model.settings.kernel_parameters:
        yield "kernel", f"K = {' '.join(model.settings.formula.split())}"
        if not problem_of(data, model.settings, model.scaling).kernel.definite:
            yield "", "not positive definite on these points, so the optimum may be a local one"
    machines = len(model.machines.bias)
    yield "machines", machines if model.converged else f"{machines} (did not converge)"
    if model.has_support_vectors:
        yield "support vectors", f"{len(model.support):,}"
    if model.settings.nu is not None:
        yield from _for_each_machine("nu", fit, lambda m: _nu_bounds(fit, m, watch))
    if model.settings.kernel_info.is_linear:
        formulas = linear_formulas(model)
        yield from _for_each_machine("formula", fit, lambda m: f"f = {formulas[m]}")
    if not data.has_chosen_axes:  # axes that were chosen for these rows flatter them, even in noise
        yield "training accuracy", fit.score


def _for_each_machine(title: str, fit: Fit, describe: Callable[[int], str]) -> Iterator[Line]:
    names = fit.machine_names()
    for m, name in enumerate(names[:_MOST_MACHINES]):
        yield "" if m else title, f"{name}: {describe(m)}"
    if len(names) > _MOST_MACHINES:
        yield "", f"and {len(names) - _MOST_MACHINES:,} more"


def _nu_bounds(fit: Fit, m: int, watch: Watch) -> str:
    if duels := duels_of(fit.document):
        fit, m = fit.of_duel(duels[m]), 0
    model, data = fit.model, training_of(fit.document).data
    errors, nu, support = shares_of(model, data, m, watch)
    bounds = f"margin errors {errors:.1%} <= {nu:g} <= support vectors {support:.1%}"
    return f"{bounds}, as with C = {data.machine_C(model, m):.4g}"


def _axes_lines(fit: Fit) -> Iterator[Line]:
    plane = fit.model.plane
    terms = column_terms(fit.model)
    if plane is None or not plane.is_mixed:
        across, up = plane.pair if plane else (0, 1)
        chosen = f" (a pair chosen from {len(terms)})" if plane and plane.kind == "pair" else ""
        yield "axes", f"{terms[across]} and {terms[up]}{chosen}"
        return
    yield "axes", f"{AXES[plane.kind].lower()}, from {len(terms):,} of the table's columns"
    if not fit.document.has_duels:
        yield from _main_columns(fit, plane, terms)


def _main_columns(fit: Fit, plane: Plane, terms: list[str]) -> Iterator[Line]:
    pulls = column_pulls(plane, fit.document.rows[~fit.document.test], fit.model.scaling)
    names = [f"({p.name})" if p.column in plane.steps else terms[p.column] for p in pulls]
    for axis, along in enumerate(np.transpose([(p.across, p.up) for p in pulls]), 1):
        if main := [pull.column for pull in strongest(pulls, np.abs(along), _MAIN_COLUMNS)]:
            signed = (f"{'+' if along[column] > 0 else '-'}{names[column]}" for column in main)
            yield f"axis {axis}", f"mainly {', '.join(signed)}"


def _hardest_duels(fit: Fit, validation: Validation) -> Iterator[Line]:
    """Name the duels that get the most held-out rows wrong, if each has a plane of its own."""
    if (errors := validation.duel_errors) is None:
        return
    sizes = validation.outcome.confusion.sum(axis=1)[fit.model.machines.sides].sum(axis=1)
    hardest = [m for m in np.argsort(-errors, kind="stable")[:_HARDEST_DUELS] if errors[m]]
    names = fit.machine_names()
    for place, m in enumerate(hardest):
        wrong = f"{errors[m]:,} of {sizes[m]:,} held-out rows wrong"
        yield "" if place else "hardest duels", f"{names[m]}: {wrong}"


def _threshold_lines(fit: Fit) -> Iterator[Line]:
    model = fit.model
    if model.settings.min_recall is None:
        return
    label, share = model.settings.min_recall
    yield "threshold", f"moved to catch {100 * share:g}% of {label}"
    yield "", shift_note(model)
    data = training_of(fit.document).data
    if doubt := unsupported_aim(model.settings, data):
        yield "", doubt


def _figures_lines(fit: Fit, figures: Figures, source: str) -> Iterator[Line]:
    """Give what stands under a held-out score."""
    if recall := recall_note(fit.document, figures):
        yield "", f"{source} {recall}"
    sentences = re.split(r"(?<=\.) ", figures.origin)
    for line in *filter(None, sentences), *table_lines(class_table(figures)):
        yield "", line
