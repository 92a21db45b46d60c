"""The Chinese lessons say what the English ones do, and a file is the same in either language."""

import json
import re
import unicodedata

import pytest

from svmgui.document.lesson import Lesson, blank_step
from svmgui.document.project import parse_project, project_at, project_text
from svmgui.features.lessons.course import COURSE
from svmgui.features.lessons.verdicts import read_number
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import speaking

# "One" and 一 are left out, since both also serve as articles. 三角形 is a triangle.
ENGLISH = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7"}
CHINESE = {"两": "2", "三": "3", "四": "4", "五": "5", "六": "6", "七": "7"}
NUMBER = re.compile(
    rf"−?[0-9]+(?:[./][0-9]+)?|\b(?:{'|'.join(ENGLISH)})\b|[{''.join(CHINESE)}](?!角)"
)


def steps_of(name):
    return COURSE[name].project().lesson.steps


def numbers_in(text):
    return sorted((ENGLISH | CHINESE).get(found, found) for found in NUMBER.findall(text.lower()))


def width_of(text):
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def reopened(project):
    return parse_project(project_text(project).encode())


@pytest.mark.parametrize("name", COURSE)
def test_each_step_has_the_numbers_of_its_english_and_is_no_longer(name):
    with speaking("zh"):
        for step in steps_of(name):
            assert step.shown_text != step.text
            assert numbers_in(step.shown_title) == numbers_in(step.title), step.title
            assert numbers_in(step.shown_text) == numbers_in(step.text), step.title
            assert width_of(step.shown_text) <= width_of(step.text), step.title


@pytest.mark.parametrize("name", COURSE)
def test_a_saved_lesson_is_the_same_in_each_language_and_opens_in_the_readers(name):
    in_english = project_text(COURSE[name].project())
    with speaking("zh"):
        assert project_text(COURSE[name].project()) == in_english
        step = parse_project(in_english.encode()).lesson.steps[0]
        assert re.search("[一-鿿]", step.shown_text)
    assert step.shown_text == steps_of(name)[0].text


def test_a_users_words_stay_as_typed_even_if_the_catalogue_has_them():
    with speaking("zh"):
        prepared = steps_of("margins")[0]
        step = prepared.reworded(title="Kernel")
        (step,) = reopened(project_at(Lesson((step,)), 0)).lesson.steps
        seen = prepared.shown_text
        assert step.shown_title == "Kernel"
        assert prepared.reworded(text=seen) is prepared
    assert step.shown_text == seen


def test_a_blank_step_is_stored_in_english():
    with speaking("zh"):
        step = blank_step(3, steps_of("margins")[0].screen, ())
        assert (step.title, step.shown_title, step.shown_text) == ("Step 3", "第 3 步", "")


def test_the_flag_is_optional_and_checked():
    fields = json.loads(project_text(COURSE["exercises"].project()))
    first = fields["lesson"]["steps"][0]
    del first["translated"]
    assert not parse_project(json.dumps(fields).encode()).lesson.steps[0].is_translated
    first["translated"] = "yes"
    with pytest.raises(SvmguiError, match="in step 1, 'translated' cannot be 'yes'"):
        parse_project(json.dumps(fields).encode())


@pytest.mark.parametrize("text", ["－２．５", "－２，５", "-2。5", "—５／２", "　−２　１／２"])
def test_a_chinese_keyboard_types_numbers(text):
    assert read_number(text, "b").value == -2.5
