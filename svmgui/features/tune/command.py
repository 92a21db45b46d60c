"""`svmgui tune`: the grid of scores as a table of text."""

from argparse import Namespace
from functools import partial

from svmgui.cli.arguments import command, data_flags, flag, flag_of, given_settings, settings_flags
from svmgui.cli.data import training_for_folds
from svmgui.cli.output import watched, write
from svmgui.core.fitting.pipeline import scale_gamma
from svmgui.evaluation.score import METRICS
from svmgui.features.tune.search import empty_grid, search

_TUNABLE = ("C", "nu", "gamma", "degree")


@command(
    data_flags,
    partial(settings_flags, lists=_TUNABLE),
    flag("--folds", type=int, default=5, help="default: 5"),
    flag("--metric", choices=METRICS, help="default: the accuracy under the class weights"),
)
def tune(arguments: Namespace) -> None:
    """Print the grid of scores, and the best cell as flags."""
    given = given_settings(arguments)
    grids = {name: given.pop(name, None) for name in _TUNABLE}
    if grids["C"]:
        given["nu"] = None
    if grids["gamma"] and grids["degree"]:  # then one of them is a plain setting
        name = "gamma" if len(grids["gamma"]) == 1 else "degree"
        if len(grids[name]) == 1:
            given[name] = grids.pop(name)[0]
    data, settings = training_for_folds(arguments, given)
    if gammas := grids.get("gamma"):
        grids["gamma"] = [scale_gamma(data, settings) if g == "scale" else g for g in gammas]
    grid = empty_grid(data, settings, **grids, metric=arguments.metric)
    with watched() as watch:
        grid = search(data, settings, grid, watch, arguments.folds)
    titles = [f"{value:g}" for value in grid.values] if grid.parameter else [""]
    corner = f"{grid.cost} \\ {grid.parameter}" if grid.parameter else grid.cost
    lines = [grid.title, f"{corner:<11}" + "".join(f"{title:>7}" for title in titles)]
    for cost, row in zip(grid.costs, grid.scores, strict=True):
        cells = (f"{grid.number(value, 1) or 'n/a':>7}" for value in row)
        lines.append(f"{cost:<11g}" + "".join(cells))
    flags = " ".join(f"{flag_of(name)} {value:g}" for name, value in grid.best.items())
    lines += [f"Best: {flags} (the middle of the plateau)", grid.outlook(settings)]
    write("\n".join(lines) + "\n")
