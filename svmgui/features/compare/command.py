"""`svmgui compare`: the comparison as a table of text."""

from argparse import Namespace
from dataclasses import replace

from svmgui.cli.arguments import command, data_flags, given_settings, settings_flags
from svmgui.cli.data import by_flag, training_for_folds
from svmgui.cli.output import watched, write
from svmgui.core.fitting.axes.choose import learned_duel_planes
from svmgui.document.look import subjects_for
from svmgui.features.compare.numbers import (
    SWEEPS,
    contend,
    line_up,
    margin_widths,
    shared_folds,
    validated,
)


@command(data_flags, by_flag, settings_flags, lambda parser: parser.set_defaults(view="compare"))
def compare(arguments: Namespace) -> None:
    """Print a row for each strategy, kernel or loss, or each value of a sweep."""
    data, settings = training_for_folds(arguments, given_settings(arguments))
    by = arguments.by or subjects_for(settings, len(data.classes))[0]
    with watched() as watch:
        if data.has_duels:  # or each contender would learn the planes
            data = replace(data, plane=learned_duel_planes(data, watch))
        lineup = line_up(data, settings, by, watch)
        folded = shared_folds(data, settings, watch)
        found = [
            validated(contend(data, settings, by, value, watch), folded, watch)
            for value in lineup.values
        ]
    layout = "{:<16}{:>9}{:>17}{:>31}{:>10}".format
    lines = [layout(by, "machines", "support vectors", "cross-validated", "fit (ms)")]
    if by in SWEEPS:
        lines[0] += f"{'margin width':>20}"
    for contender in found:
        value = contender.value
        model = contender.model
        if model is None:
            lines.append(f"{value:<17}{contender.refusal}")
            continue
        support = len(model.support) if model.has_support_vectors else "n/a"
        score = contender.score.with_interval() if contender.score else "n/a"
        milliseconds = f"{1000 * contender.seconds:.1f}"
        figures = layout(value, len(model.machines.bias), support, score, milliseconds)
        if by in SWEEPS:
            figures += f"{margin_widths(model):>20}"
        lines.append(figures + ("" if contender.converged else "  did not converge"))
    if scores := [contender.score for contender in found if contender.score]:
        lines.append(f"Always naming the largest class gives {scores[0].baseline:.1%}.")
    write("\n".join(lines) + "\n")
