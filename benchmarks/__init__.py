"""svmgui beside its peers. These time machine code, unless they say otherwise."""

import os

os.environ.setdefault("SVMGUI_COMPILE", "always")
