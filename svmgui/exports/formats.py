"""Models out, in the format that the file's extension names. A writer is imported when used."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from svmgui.core.settings import Settings
from svmgui.core.strategies import HIGHEST, MOST_VOTES
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import check_size, write_atomically
from svmgui.runtime.language import joined_names, later, tr

if TYPE_CHECKING:
    from svmgui.core.model import Model
    from svmgui.core.plane import Plane

PAGE = ".html"  # `document/exporting.py` writes it, since it needs a picture
# How each format is offered to the user: its name, and a line on what it is for.
MODEL_FORMATS = {
    ".json": (later("svmgui model"), later("The whole model, to open again in svmgui.")),
    PAGE: (later("Web page"), later("One file that shows the model and predicts, in any browser.")),
    ".py": (later("Python module"), later("Readable code that predicts with Python alone.")),
    ".js": (later("JavaScript module"), later("Readable code for a browser or Node.")),
    ".onnx": ("ONNX", later("For ONNX Runtime, from C++, C#, Java or Python.")),
    ".model": ("LIBSVM", later("For svm-predict and programs built on LIBSVM.")),
}
_TOO_LARGE = later("This model's file is larger than the limit of {limit} MB.")


def refusal(settings: Settings, class_count: int, extension: str) -> str | None:
    """Say why this format cannot express such a model exactly, or return None if it can."""
    if extension.lower() not in (*MODEL_FORMATS, ".mjs"):
        known = ", ".join(MODEL_FORMATS)
        return tr("A model's file name must end in one of {known}.", known=known)
    if extension.lower() != ".model":
        return None
    strategy = settings.strategy_for(class_count)
    if settings.axes == "duels":
        obstacle = tr("LIBSVM has no place for the plane of each duel.")
    elif settings.needs_plane:
        obstacle = tr("LIBSVM has no place for the map from the columns to the axes.")
    elif settings.kernel_info.libsvm_name is None:
        obstacle = tr("LIBSVM does not have the {kernel} kernel.", kernel=settings.kernel)
    elif strategy.method not in (HIGHEST, MOST_VOTES):
        obstacle = tr(
            "LIBSVM decides by voting, so it cannot express the {strategy} strategy.",
            strategy=settings.strategy,
        )
    elif class_count > 2 and strategy.can_tie and settings.tie_break == "score":
        obstacle = tr(
            "LIBSVM gives a tied vote to the first class, so it cannot break ties by score."
        )
    else:
        return None
    return tr("{obstacle} Export as .json, .py or .onnx instead.", obstacle=obstacle)


def privacy_note(plane: "Plane | None") -> str:
    """Name the text columns whose values a model on this plane stores, if there are any."""
    if plane is None or not (stored := sorted(plane.inputs.text.keys() & plane.used.tolist())):
        return ""
    return tr(
        "The model stores the values of {names}. Check that none is private before you share it.",
        names=joined_names(repr(plane.inputs.name(column)) for column in stored),
    )


def points_note(count: int | None, are_shown: bool) -> str:
    """Say which training points a page gives away. With no `count`, only the model is at hand."""
    if not are_shown:
        return tr(
            "The picture shows no points. The model still holds where some training rows lie, "
            "since those are its support vectors."
        )
    if count is None:
        return tr("The picture shows the support vectors, which are training points.")
    return tr("The picture shows all {count:,} training points, but no test point.", count=count)


def sharing_notes(model: "Model") -> list[str]:
    """Return what anyone who passes the model on should know."""
    return [*model.cautions(), *filter(None, [privacy_note(model.plane)])]


def files_written(path: str | PathLike[str]) -> list[Path]:
    """List all that an export to this path may replace. LIBSVM's model has two files beside it."""
    endings = (".range", ".labels.csv") if Path(path).suffix.lower() == ".model" else ()
    return [Path(path), *(Path(f"{path}{ending}") for ending in endings)]


def export_model(model: "Model", path: str | PathLike[str]) -> list[str]:
    """Write the model, and return notes for the user."""
    path = Path(path)
    if reason := refusal(model.settings, len(model.classes), path.suffix):
        raise SvmguiError(reason)
    model, notes = model.trimmed(), sharing_notes(model)
    match path.suffix.lower():
        case ".json":
            from svmgui.exports.model_file import model_text

            data = model_text(model).encode()
            check_size(len(data), _TOO_LARGE)  # it could not be opened again
            write_atomically(path, data)
            return notes
        case ".py":
            from svmgui.exports import python_module

            write_atomically(path, python_module.module_text(model))
        case ".js" | ".mjs":
            from svmgui.exports import javascript_module

            write_atomically(path, javascript_module.module_text(model))
        case ".onnx":
            from svmgui.exports.onnx_model import onnx_bytes

            write_atomically(path, onnx_bytes(model))
        case ".model":
            from svmgui.exports.libsvm_model import export_libsvm

            notes += export_libsvm(model, *files_written(path))
        case other:
            raise NotImplementedError(other)
    if model.platt is None:
        notes.append(tr("The model is not calibrated, so the export gives no probabilities."))
    return notes
