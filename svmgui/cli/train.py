"""`svmgui train`, and its report."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from svmgui.analysis.validation import cross_validate
from svmgui.cli.arguments import given_settings
from svmgui.cli.data import for_folds, read_data, training_of
from svmgui.cli.output import note, write
from svmgui.cli.progress import watched
from svmgui.formats.atomic import refuse_to_overwrite
from svmgui.formats.models.exports import export_model, refusal
from svmgui.runtime.errors import SvmguiError

_QUICK_EFFORT = 0.6  # the report on a slower fit leaves out cross-validation


def train(arguments: Namespace) -> None:
    """Fit, print a report, and write the model if asked."""
    from svmgui.document.fit import fit_document

    document = read_data(arguments, given_settings(arguments)).document
    training = training_of(document)
    data, settings = training.data, training.settings
    if output := arguments.output:
        refuse_to_overwrite(output, arguments.data)
        if reason := refusal(settings, len(data.classes), Path(output).suffix):
            raise SvmguiError(reason)
    validated_score = None
    with watched() as watch:
        fit = fit_document(document, watch)
        fit = fit.calibrated(watch) if settings.probability and output else fit
        notes = export_model(fit.model, output) if output else []
        if fit.effort < _QUICK_EFFORT or len(data.X) < 5000:
            with suppress(SvmguiError):
                validated_score = cross_validate(data, for_folds(arguments, settings), watch).score
    model = fit.model
    report = {
        "points": f"{len(data.X):,} in {len(data.classes)} classes",
        "machines": f"{len(model.machines.bias)}"
        + ("" if model.converged else " (did not converge)"),
        "support vectors": f"{len(model.support):,}"
        if settings.loss_info.has_support_vectors
        else None,
        "training accuracy": fit.score,
        "cross-validated": validated_score,
        "written to": output,
    }
    write("".join(f"{name:<19}{value}\n" for name, value in report.items() if value))
    if hint := fit.hint(validated_score):
        remedy = hint.remedy.title
        notes.append(hint.text + (f" Try this: {remedy[0].lower()}{remedy[1:]}." if remedy else ""))
    note(notes)
