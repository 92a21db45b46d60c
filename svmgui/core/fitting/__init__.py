"""From labelled points and settings to a model, with its probabilities.

Start with `pipeline.py`. It takes a `Dataset` (`dataset.py`), trains the machines (`training.py`)
and places any threshold. `calibration.py` then adds the probabilities, from folds that `groups.py`
deals. `axes/` makes the plane for a table of many columns.
"""
