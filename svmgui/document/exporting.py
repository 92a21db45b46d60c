"""A fit or a model to a file of any kind, including the page, which needs more than the model."""

from os import PathLike
from pathlib import Path

from svmgui.core.model import Model
from svmgui.document.document import document_of_model
from svmgui.document.fit import Fit
from svmgui.evaluation.validation import Validation
from svmgui.exports.formats import PAGE, export_model
from svmgui.features import WEB_PAGE, load
from svmgui.runtime.watch import Watch


def export(
    subject: Fit | Model,
    path: str | PathLike[str],
    watch: Watch | None = None,
    validation: Validation | None = None,
    *,
    points: bool = True,
) -> list[str]:
    """Write the file, and return notes for the user. `points` is for a page's picture."""
    if Path(path).suffix.lower() != PAGE:
        return export_model(subject.model if isinstance(subject, Fit) else subject, path)
    fit = subject if isinstance(subject, Fit) else Fit(document_of_model(subject), subject)
    return list(load(WEB_PAGE)(fit, Path(path), watch or Watch(), validation, points))
