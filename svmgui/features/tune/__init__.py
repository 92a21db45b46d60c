"""The Tune tab, `svmgui tune` and `svmgui.tune`: a search for a better C (or ν) and γ.

Start with `search`, which needs no Qt. `panel` shows the map of scores, and `command` prints it.
"""
