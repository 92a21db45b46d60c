from svmgui.document.recipes import as_command, as_python
from svmgui.gui.files.import_dialog import ImportDialog


def test_a_guessed_encoding_gets_the_windows_own_remedy(user, tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(("x,y,class\n" + "1.5,2,café\n3,4,thé\n" * 5).encode("cp1252"))
    user.drop(path)
    dialog = user.dialog(ImportDialog)
    assert dialog.encoding.isVisible()
    notes = dialog.notes.toPlainText()
    user.press(dialog.go)
    for text in (notes, user.workspace.caption):
        assert "pick another Encoding" in text
        assert "--" not in text


def test_the_header_switch_lasts_through_choosing_columns_and_into_the_code(user, tmp_path):
    path = tmp_path / "years.csv"
    path.write_text("country,2020,2010\n" + "A,1.5,2\nB,3,4\n" * 3)
    user.drop(path)
    dialog = user.dialog(ImportDialog)
    assert not dialog.header.isChecked()
    assert "First row is a header" in dialog.notes.toPlainText()
    user.press(dialog.header)
    user.wait(dialog.go.isEnabled)
    user.choose(dialog.encoding, "cp1252")
    user.wait(dialog.go.isEnabled)
    user.press(dialog.go)
    assert (user.document.columns, len(user.document.X)) == (("2020", "2010", "country"), 6)
    user.menu("choose-columns")
    dialog = user.dialog(ImportDialog)
    assert dialog.header.isChecked()
    user.press(dialog.go)
    user.wait()
    assert " --header" in as_command(user.document, user.workspace.source, "shell")
    assert "header=True" in as_python(user.document, user.workspace.source)


def test_the_models_names_are_a_header_in_a_test_set_and_in_a_table_to_classify(user, tmp_path):
    body = "1.5,2,A\n3,4,B\n" * 3
    (tmp_path / "train.csv").write_text("2020,2010,class\n" + body)
    (tmp_path / "test.csv").write_text("2020,2010,country\n" + body)
    (tmp_path / "new.csv").write_text("2010,2020\n1,2\n")
    user.drop(tmp_path / "train.csv")
    user.opening.open_test_set(tmp_path / "test.csv")
    user.wait()
    assert user.document.test.sum() == 6
    user.menu("classify")
    user.name_file(tmp_path / "new.csv")
    user.wait()
    assert user.document.unlabelled.features.tolist() == [[2, 1]]
