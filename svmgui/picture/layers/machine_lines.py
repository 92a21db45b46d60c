"""Each machine's own whole line, of which the boundaries use only parts."""

from svmgui.core.machines import REST
from svmgui.core.model import Model
from svmgui.picture.key_entries import Mark
from svmgui.picture.render import Inks, Picture, duel_outline
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch


def add_machine_lines(picture: Picture, model: Model, inks: Inks, watch: Watch) -> None:
    """In its class's colour; between two classes, in both by turns."""
    for own, other in model.machines.sides.tolist():
        for line in duel_outline(model, picture.viewport, (own, other), watch):
            picture.lines.setdefault(("own", inks.colours[own]), []).append(line)
            if other != REST:
                picture.lines.setdefault(("other", inks.colours[other]), []).append(line)
    if any(stroke == "own" for stroke, _ in picture.lines):
        picture.key.append(Mark("machine", tr("a machine's f = 0")))
