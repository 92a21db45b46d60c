"""`svmgui report`: one page with the settings, the picture, the figures, answers and notes."""

from argparse import Namespace
from pathlib import Path

from svmgui.cli.arguments import (
    command,
    data_flags,
    flag,
    given_settings,
    language_flag,
    settings_flags,
)
from svmgui.cli.data import read_data, training_of, with_test_file
from svmgui.cli.output import note, watched
from svmgui.document.fit import fit_document
from svmgui.plot.display import check_qt
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import write_atomically
from svmgui.runtime.language import tr


@command(
    data_flags,
    settings_flags,
    flag("-o", "--output", required=True, metavar="FILE.pdf"),
    flag("--test", metavar="FILE", help="a table on which to score the model"),
    language_flag,
)
def report(arguments: Namespace) -> None:
    """Write the PDF, with no display."""
    output = arguments.output
    if Path(output).suffix.lower() != ".pdf":
        raise SvmguiError(f"A report is a PDF, so {output} must end in .pdf.")
    check_qt(window=False)
    from svmgui.features.report.paper import report_of
    from svmgui.plot.text import drawing_in

    project = read_data(arguments, given_settings(arguments))
    if arguments.test:
        training_of(project.document)  # a model file has no test set
        project = project._replace(document=with_test_file(project.document, arguments))
    with drawing_in(arguments.language), watched() as watch:
        name = tr("Report") if arguments.data == "-" else Path(arguments.data).name
        fit = fit_document(project.document, watch)
        content = report_of(project, fit, name, watch).as_pdf()
    write_atomically(output, content)
    note(fit.model.cautions())
