"""Which parts of a look apply to a document. The others are kept, but neither drawn nor offered."""

from svmgui.document.document import Document
from svmgui.document.look import Look, OwnLine

MOST_NUMBERED = 12  # points: so many can be listed, and worked with by hand


def shows_one_machine(document: Document, look: Look) -> bool:
    """Whether one f, with a boundary and margins of its own, is all that the canvas shows."""
    return _has_machines(document) and (look.machine is not None or _class_count(document) == 2)


def applies(layer: str, document: Document, look: Look) -> bool:
    """Whether this one of LAYERS would have anything to show."""
    regions = look.view == "regions"
    alone = shows_one_machine(document, look)
    match layer:
        case "margins":
            is_moved = document.training is not None and document.training.settings.min_recall
            is_shown = look.view in ("regions", "compare") and not is_moved
            return is_shown and not is_solution_hidden(document, look)
        case "support":
            has_some = document.settings.loss_info.has_support_vectors
            return has_some and not is_solution_hidden(document, look)
        case "ambiguity":
            strategy = document.settings.strategy_for(_class_count(document))
            is_many = _class_count(document) > 2
            has_zones = is_many and not alone and (strategy.can_tie or strategy.claims)
            is_drawn = look.view == "probability" or (is_many and look.view == "compare")
            return (has_zones or is_drawn) and not is_solution_hidden(document, look)
        case "arrows":
            return document.has_mixed_axes and look.view != "compare"
        case "hulls":
            return regions and has_one_line(document, look)
        case "numbers":
            return regions and alone and not is_solution_hidden(document, look)
        case "machine_lines":
            has_several = _has_machines(document) and not alone
            return regions and has_several and not is_solution_hidden(document, look)
    raise NotImplementedError(f"no rule for the layer {layer!r}")


def has_one_line(document: Document, look: Look) -> bool:
    """Whether the canvas shows one linear machine, and the points that it learns from."""
    is_linear = document.settings.kernel_info.is_linear
    return is_linear and document.model is None and shows_one_machine(document, look)


def line_in_use(document: Document, look: Look) -> OwnLine | None:
    """The user's own line, if there is one and it can be shown."""
    if look.line and look.view == "regions" and has_one_line(document, look):
        return look.line
    return None


def is_solution_hidden(document: Document, look: Look) -> bool:
    """Whether the user is still looking for the solution, so that no view may give it away."""
    is_sought = look.line is not None and not look.line.revealed and has_one_line(document, look)
    return look.hidden or is_sought


def is_joint(document: Document) -> bool:
    """Whether the classes are trained together, so that no machine has a line of its own."""
    return document.settings.strategy_for(_class_count(document)).is_joint


def _class_count(document: Document) -> int:
    return len(document.classes) if document.model else int((document.counts > 0).sum())


def _has_machines(document: Document) -> bool:
    return _class_count(document) >= 2 and not is_joint(document)
