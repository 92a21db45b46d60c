"""The process that draws for `SVM.plot`."""

from svmgui.document.project import Project
from svmgui.plot.display import check_qt
from svmgui.runtime import errand
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch


def main() -> None:
    """Answer with the content of a picture's file."""
    fit, look, extension, size, page = errand.request()
    try:
        check_qt(window=False)
        from svmgui.plot.paper.pictures import plot_bytes

        project = Project(fit.document, look)
        errand.answer(plot_bytes(project, extension, size, "strategy", Watch(), fit, page))
    except SvmguiError as error:
        errand.answer(error)


if __name__ == "__main__":
    main()
