"""What KEEL adds to ARFF: lists of inputs and outputs, and <null> for a missing value."""

from svmgui.formats.tables.cells.grid import Grid, Role
from svmgui.formats.tables.cells.words import quoted
from svmgui.runtime.language import refused

NULL = "<null>"
KEYWORDS = {"@input": "inputs", "@inputs": "inputs", "@output": "outputs", "@outputs": "outputs"}


def declare_roles(grid: Grid, lists: dict[str, list[str]]) -> None:
    """The first output is the label, and an attribute that is no input is no axis."""
    places = {name.casefold(): index for index, name in enumerate(grid.names)}
    places |= {name: index for index, name in enumerate(grid.names)}

    def columns(keyword: str) -> list[int]:
        found = []
        for name in lists.get(keyword, []):
            if (index := places.get(name, places.get(name.casefold()))) is None:
                raise refused(
                    "@{keyword} names {name}, which is no attribute.",
                    keyword=keyword,
                    name=quoted(name),
                )
            found.append(index)
        return found

    every = set(places.values())
    outputs = columns("outputs")
    others = every - (set(columns("inputs")) or every - set(outputs))
    grid.label = outputs[0] if outputs else max(others or every)
    grid.roles |= dict.fromkeys(others - {grid.label}, Role.IGNORED)
