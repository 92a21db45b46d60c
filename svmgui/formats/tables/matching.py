"""Two given columns, against the two that a model was trained on."""

from collections.abc import Sequence

from svmgui.core.errors import SvmguiError
from svmgui.formats.tables.choice import find_name, has_own_names
from svmgui.formats.tables.words import listed


def match_columns(wanted: Sequence[str] | None, given: Sequence[str] | None) -> list[int]:
    """Where each wanted column is. Without names on both sides, they go by their order."""
    found = [find_name(given or (), name) for name in wanted or ()]
    if found in ([0, 1], [1, 0]):
        return [0, 1] if found[0] == 0 else [1, 0]
    if wanted and given and has_own_names(wanted):
        raise SvmguiError(
            f"The model's columns are {listed(wanted)}, but these points have {listed(given)}."
        )
    return [0, 1]
