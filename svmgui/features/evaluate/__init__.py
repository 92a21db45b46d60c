"""The Evaluate tab and `svmgui evaluate`: how the model does on points that it has not seen.

Start with `figures`, which measures and needs no Qt. `panel` and `command` show the figures, and
`threshold` is the part of the tab that moves the threshold of two classes.
"""
