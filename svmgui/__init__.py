"""Support vector machines on two-dimensional data. Importing this loads neither Qt nor Numba."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmgui.estimator import SVM, cross_validate, load_model
    from svmgui.features.tune.search import tune
    from svmgui.runtime.errors import ConvergenceWarning, GapWarning, SvmguiError
    from svmgui.showing import show
    from svmgui.tables import read_points

__version__ = "0.3.0"
__all__ = [
    "SVM",
    "ConvergenceWarning",
    "GapWarning",
    "SvmguiError",
    "cross_validate",
    "load_model",
    "read_points",
    "show",
    "tune",
]

_HOMES = {
    "SVM": "svmgui.estimator",
    "ConvergenceWarning": "svmgui.runtime.errors",
    "GapWarning": "svmgui.runtime.errors",
    "SvmguiError": "svmgui.runtime.errors",
    "cross_validate": "svmgui.estimator",
    "load_model": "svmgui.estimator",
    "read_points": "svmgui.tables",
    "show": "svmgui.showing",
    "tune": "svmgui.features.tune.search",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'svmgui' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
