"""The Compare view and `svmgui compare`: the same points under each value of one setting.

Start with `numbers`, which picks the values and trains the contenders, with no Qt. `picture` lays
the plots out and draws them on paper, `view` shows them in the window, and `command` prints them.
"""
