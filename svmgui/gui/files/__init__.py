"""Work into and out of the window. No dialog blocks: each reports back through a callback."""
