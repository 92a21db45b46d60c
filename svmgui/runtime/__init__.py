"""What the rest runs on. It knows nothing of support vector machines.

`watch.py` has progress, cancelling and threads, `language.py` the translation of messages,
`files.py` the one safe way to read and write, and `compiled.py` the loops that become machine code.
`native/` is what that last one is made of, and can be left unread.
"""
