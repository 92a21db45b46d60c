"""What a user works on, with no Qt.

Start with `document`, the one immutable value that holds the points and the settings. `fit` adds
its model, `look` says how it is shown, `history` keeps the undo steps, and `project` stores it.
`duels` opens one duel as a document, and `verdict` says what a model makes of one row.
`importing`, `offers`, `rechoosing` and `samples` make documents. `rows` and `recipes` write a
document out, as a table and as code.
"""
