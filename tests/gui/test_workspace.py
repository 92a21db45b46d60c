"""What the window says of its work stays true: captions and titles."""

from PySide6.QtWidgets import QApplication, QFileDialog

from svmgui.gui.files.gallery import GeneratorDialog


def test_a_samples_caption_lasts_while_it_is_true(user):
    for change in (
        lambda: user.click((0, 2.6)),
        lambda: user.use_strategy("ovr"),
    ):
        change()
        user.wait()
        assert user.banner.text.text() == ""
        user.keys("Ctrl+Z", on=user.canvas)
        user.wait()
        assert user.banner.text.text().startswith("Six classifiers")


def test_a_tables_notes_last_as_long_as_its_points(user):
    QApplication.clipboard().setText("u\tv\tclass\n1\t2\tyes\n3\t1\tno\n")
    user.keys("Ctrl+V")
    user.wait()
    user.type(user.controls.inputs["C"].field, "3")
    assert "'u'" in user.workspace.caption.replace('"', "'")
    user.keys("P", on=user.canvas)
    user.click((user.workspace.box.x, user.workspace.box.y))
    assert user.workspace.caption == ""


def test_generated_points_are_other_work_until_undone(user, tmp_path):
    path = tmp_path / "earlier.svmgui"
    user.keys("Ctrl+S")
    user.name_file(path)
    user.wait()
    earlier = path.read_bytes()
    user.generate()
    user.press(user.dialog(GeneratorDialog).go)
    assert user.window.windowTitle().startswith("Generated blobs")
    assert (user.workspace.source, user.workspace.caption) == (None, "")
    user.keys("Ctrl+S")
    assert user.dialog(QFileDialog)
    user.name_file(tmp_path / "generated")
    user.wait()
    assert path.read_bytes() == earlier
    for keys, name in (("Ctrl+Z", "earlier"), ("Ctrl+Y", "generated")):
        user.keys(keys)
        assert user.window.windowTitle().startswith(name)
        assert (user.workspace.path, user.workspace.modified) == (path.with_stem(name), False)
