"""`svmgui evaluate`: all that cross-validation finds, however long it takes."""

from argparse import Namespace

import numpy as np

from svmgui.cli.arguments import command, data_flags, flag, given_settings, settings_flags
from svmgui.cli.data import read_data, training_of
from svmgui.cli.output import watched, write
from svmgui.evaluation.validation import verdict_on
from svmgui.features.evaluate.figures import (
    Figures,
    describe_suspect,
    measure_folds,
    out_of_fold_csv,
)
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import write_atomically

_MOST_LISTED = 20


@command(
    data_flags,
    settings_flags,
    flag("-o", "--output", metavar="FILE.csv", help="for each row's out-of-fold prediction"),
)
def evaluate(arguments: Namespace) -> None:
    """Print the figures, the confusion matrix and the suspects, and write the rows if asked."""
    document = read_data(arguments, given_settings(arguments)).document
    settings = training_of(document).settings
    output = arguments.output
    if output and not output.lower().endswith(".csv"):
        raise SvmguiError(f"The out-of-fold rows are CSV, so {output} must end in .csv.")
    with watched() as watch:
        figures = measure_folds(document, watch)
    if output:
        write_atomically(output, out_of_fold_csv(document, figures))
    lines = [figures.origin, f"Accuracy {verdict_on(figures.score, settings)}."]
    if settings.min_recall:
        lines.append(document.threshold_note())
    outcome = figures.outcome
    lines.append(f"Log loss {outcome.log_loss:.3f}, Brier score {outcome.brier:.3f}")
    lines += ["", *_confusion(figures), ""]
    assert figures.suspects is not None
    count = len(figures.suspects)
    lines.append(f"Probably mislabelled: {count:,}" if count else "No row looks mislabelled.")
    for place in figures.suspects[:_MOST_LISTED]:
        lines.append(f"  {describe_suspect(document, figures, place)}")
    if count > _MOST_LISTED:
        lines.append(f"  and {count - _MOST_LISTED:,} more, which -o FILE.csv marks")
    write("\n".join(lines) + "\n")


def _confusion(figures: Figures) -> list[str]:
    outcome = figures.outcome
    names = [info.name for info in figures.infos]
    table = [["true \\ said", *names, "precision", "recall"]]
    for k, name in enumerate(names):
        rates = (outcome.precision[k], outcome.recall[k])
        texts = ["n/a" if np.isnan(rate) else f"{rate:.3f}" for rate in rates]
        table.append([name, *map(str, outcome.confusion[k]), *texts])
    first_width, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return [
        "  ".join([title.ljust(first_width), *map(str.rjust, cells, widths)])
        for title, *cells in table
    ]
