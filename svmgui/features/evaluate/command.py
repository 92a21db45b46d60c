"""`svmgui evaluate`: all that cross-validation finds, however long it takes."""

import math
from argparse import Namespace

from svmgui.cli.arguments import command, data_flags, flag, given_settings, settings_flags
from svmgui.cli.data import read_data, training_of
from svmgui.cli.output import table_lines, watched, write
from svmgui.document.review import class_table, data_facts, give_away_note, recall_note
from svmgui.evaluation.validation import cross_validate, verdict_on
from svmgui.features.evaluate.figures import (
    describe_suspect,
    measure_folds,
    out_of_fold_csv,
)
from svmgui.features.evaluate.ranking import Ranking, rank_by_folds
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import write_atomically

_MOST_LISTED = 20


@command(
    data_flags,
    settings_flags,
    flag("-o", "--output", metavar="FILE.csv", help="for each row's out-of-fold prediction"),
)
def evaluate(arguments: Namespace) -> None:
    """Print the figures, the matrix, the ranking and the suspects. Write the rows if asked."""
    document = read_data(arguments, given_settings(arguments)).document
    data, settings, _, _ = training_of(document)
    output = arguments.output
    if output and not output.lower().endswith(".csv"):
        raise SvmguiError(f"The out-of-fold rows are CSV, so {output} must end in .csv.")
    with watched() as watch:
        found = cross_validate(data, settings, watch)
        ranking = rank_by_folds(document, found, watch) if document.has_mixed_axes else None
        figures = measure_folds(document, found, watch)
    if output:
        write_atomically(output, out_of_fold_csv(document, figures))
    lines = [f"{title}: {text}" for title, text in data_facts(document)]
    lines += ["", *filter(None, [give_away_note(document)]), figures.origin]
    lines.append(f"Accuracy {verdict_on(figures.score, settings)}.")
    if settings.min_recall:
        lines += [document.threshold_note(), f"Cross-validated {recall_note(document, figures)}."]
    outcome = figures.outcome
    lines.append(f"Log loss {outcome.log_loss:.3f}, Brier score {outcome.brier:.3f}")
    lines += ["", *table_lines(class_table(figures, math.inf)), ""]
    if ranking:
        lines += [*_ranking(ranking), ""]
    assert figures.suspects is not None
    count = len(figures.suspects)
    lines.append(f"Probably mislabelled: {count:,}" if count else "No row looks mislabelled.")
    for place in figures.suspects[:_MOST_LISTED]:
        lines.append(f"  {describe_suspect(document, figures, place)}")
    if count > _MOST_LISTED:
        lines.append(f"  and {count - _MOST_LISTED:,} more, which -o FILE.csv marks")
    write("\n".join(lines) + "\n")


def _ranking(ranking: Ranking) -> list[str]:
    names = {column: ranking.names[column] for column in ranking.leaders}
    width = max(map(len, names.values()), default=0)
    lines = [ranking.note()]
    for column, name in names.items():
        remark = "" if ranking.is_clear(column) else "  (may be chance)"
        lines.append(f"  {name:<{width}}  {ranking.text(column):>11}{remark}")
    return lines
