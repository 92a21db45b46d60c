"""The Evaluate tab and `svmgui evaluate`: how the model does on points that it has not seen.

Start with `figures`, which measures, and `ranking`, which ranks the columns; neither needs Qt.
`panel` and `command` show them. `columns` and `threshold` are the parts of the tab that draw the
ranking and that move the threshold of two classes.
"""
