"""The Theory tab, whose topics each show one idea of the theory on the picked machine.

Start with `topic.py`, which holds what the topics share, and then read `losses.py`, a short topic.
Each topic is one file, or a folder with `numbers.py` (no Qt) and `view.py`. No topic imports
another, and each is listed in TOPICS, in the table of features.
"""
