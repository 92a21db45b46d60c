"""svmgui's own names and captions are shown in the window's language, and stored in English."""

import json

from svmgui.document.samples import samples
from svmgui.gui.files import autosave


def autosaved(user):
    user.autosave.write_now()
    (copy,) = autosave.folder().glob("*.svmgui")
    return json.loads(copy.read_bytes())


def test_new_work_has_a_chinese_title_and_an_english_autosave(chinese, user):
    user.keys("Ctrl+N")
    user.click((0, 0))
    assert user.window.windowTitle().startswith("未命名")
    assert autosaved(user)["autosave"]["name"] == "Untitled"


def test_a_samples_caption_is_shown_in_chinese_and_saved_in_english(chinese, user, tmp_path):
    english = samples()["four-classes"].caption
    user.wait()
    assert "分类器" in user.banner.text.text()
    user.saving.write(tmp_path / "kept.svmgui")
    user.wait()
    assert json.loads((tmp_path / "kept.svmgui").read_bytes())["caption"] == english


def test_a_projects_name_is_the_users_even_if_it_is_one_of_ours(chinese, user, tmp_path):
    user.saving.write(tmp_path / "Untitled.svmgui")
    user.wait()
    assert user.window.windowTitle().startswith("Untitled")
