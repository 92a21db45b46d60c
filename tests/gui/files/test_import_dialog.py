from svmgui.gui.files.tables.import_dialog import ImportDialog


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
