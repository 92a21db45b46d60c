"""Write a model's page, from any thread of any program."""

from contextlib import suppress
from pathlib import Path

from svmgui.document.fit import Fit
from svmgui.evaluation.validation import Validation, cross_validate
from svmgui.exports.formats import points_note, sharing_notes
from svmgui.runtime import errand
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import write_atomically
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch


def write_page(
    fit: Fit, path: Path, watch: Watch, validation: Validation | None, points: bool
) -> list[str]:
    """Write the page, and return notes on what it gives away. The file's name is its title."""
    if fit.data and not validation:
        with suppress(SvmguiError):  # too few rows to hold any out
            validation = cross_validate(fit.data, fit.model.settings, watch)
    request = fit, path.stem, validation, points
    write_atomically(path, errand.ask(f"{__package__}.making", request, tr("The page"), watch))
    return [points_note(len(fit.data.X) if fit.data else None, points), *sharing_notes(fit.model)]
