"""The project file: a document, how it was being looked at, and any lesson."""

from pathlib import Path
from typing import NamedTuple

from svmgui.document.document import Document, document_of_model
from svmgui.document.lesson import Lesson
from svmgui.document.look import Look, Panels
from svmgui.document.project_fields import (
    Fields,
    lesson_fields,
    points_fields,
    read_box,
    read_lesson_fields,
    read_look,
    read_panels,
    read_points,
    read_probe,
    read_settings,
    require,
    screen_fields,
    settings_fields,
    text_field,
)
from svmgui.exports.model_file import parse_model
from svmgui.exports.stored import dump_stored, load_stored
from svmgui.runtime.files import check_size, stored_kind
from svmgui.runtime.language import in_english, later, tr

EXTENSION = ".svmgui"
_TOO_LARGE = later("The project is larger than the limit of {limit} MB.")


class Project(NamedTuple):
    """What a project file holds."""

    document: Document
    look: Look | None = None
    box: tuple[float, ...] | None = None  # the centre, width and height of the view
    probe: tuple[float, float] | None = None  # where it is pinned
    panels: Panels | None = None
    caption: str = ""
    lesson: Lesson = Lesson()
    place: int | None = None  # of the lesson's step that is in front
    is_handout: bool = False  # its steps are there to be played, so changing the screen is no work


def project_at(lesson: Lesson, place: int) -> Project:
    """The lesson, with this step on screen."""
    return Project(*lesson.steps[place].screen, lesson=lesson, place=place)


def handout_of(lesson: Lesson) -> Project:
    """The copy that students play, at its first step."""
    return project_at(lesson.for_students(), 0)._replace(is_handout=True)


class Home(NamedTuple):
    """What an autosave is a copy of."""

    name: str
    path: Path | None = None  # of the project file, if the work has one
    fingerprint: str | None = None  # of that file, as the work last knew it


def project_text(project: Project, home: Home | None = None) -> str:
    """With a `home` it is an autosave, which also opens as a plain project."""
    document = project.document
    fields = {
        "handout": project.is_handout,
        "caption": in_english(project.caption),
        **settings_fields(document),
        **screen_fields(project.look, project.box, project.probe, project.panels),
        **points_fields(document),
        "lesson": lesson_fields(project.lesson, project.place, document),
    }
    if home:
        fields["autosave"] = {
            "name": in_english(home.name),
            "path": home.path and str(home.path),
            "fingerprint": home.fingerprint,
        }
    text = dump_stored("project", fields)
    check_size(len(text.encode()), _TOO_LARGE)  # or it could not be opened again
    return text


def parse_project(data: bytes) -> Project:
    """From a project file's content, of any version. Damage is refused, and named."""
    return load_stored(data, "project", _build)


def parse_autosave(data: bytes) -> tuple[Project, Home | None]:
    """The work, and what it is a copy of, if the file says so."""
    return load_stored(data, "project", lambda fields: (_build(fields), _home(fields)))


def parse_stored(data: bytes) -> Project | None:
    """A project, or a model as a project that cannot be edited. None for anything else."""
    match stored_kind(data):
        case "project":
            return parse_project(data)
        case "model":
            return Project(document_of_model(parse_model(data)))
    return None


def _build(fields: Fields) -> Project:
    points = read_points(fields)
    document = read_settings(points, fields)
    require(type(fields["handout"]) is bool, tr("'handout' is neither true nor false"))
    return Project(
        document,
        read_look(fields, document),
        read_box(fields, document),
        read_probe(fields),
        read_panels(fields),
        text_field(fields, "caption"),
        *read_lesson_fields(fields, points),
        is_handout=fields["handout"],
    )


def _home(fields: Fields) -> Home | None:
    """The points are worth having even if this is missing or malformed."""
    match fields.get("autosave"):
        case {"name": str(name), "path": str(path), "fingerprint": str(fingerprint)}:
            return Home(name, Path(path), fingerprint)
        case {"name": str(name)}:
            return Home(name)
    return None
