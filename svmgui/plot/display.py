"""Find out whether Qt can start, before it does: when it cannot, it aborts the process."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from svmgui.runtime.errors import SvmguiError

PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 fonts-dejavu-core "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0"
)
_NO_DISPLAY = (
    "{}, so the window cannot open. Start svmgui from a desktop or with `ssh -X`; "
    "`svmgui train`, `predict` and `plot` need no display."
)


def check_qt(*, window: bool) -> None:
    """Refuse to go on if Qt cannot start. Without `window`, set Qt up to need no display."""
    # Windows's own platform needs no display, and the offscreen one finds no fonts there.
    if not window and sys.platform != "win32":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        import PySide6.QtSvg
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise _missing_library(error) from None
    platform = os.environ.get("QT_QPA_PLATFORM", "xcb")
    if sys.platform != "linux" or platform != "xcb" or _wayland_is_up():
        return
    if not os.environ.get("DISPLAY"):
        raise SvmguiError(_NO_DISPLAY.format("There is no display"))
    spec = find_spec("PySide6")
    assert spec is not None and spec.origin is not None
    plugin = Path(spec.origin).parent / "Qt/plugins/platforms/libqxcb.so"
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        raise _missing_library(error) from None
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        raise SvmguiError(
            _NO_DISPLAY.format(f"The display {os.environ['DISPLAY']} does not answer")
        )

    # The connection stays open: a bare X server resets itself when its last client leaves.


def _wayland_is_up() -> bool:
    socket = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("WAYLAND_DISPLAY", ""))
    return "QT_QPA_PLATFORM" not in os.environ and socket.is_socket()


def _missing_library(error: Exception) -> SvmguiError:
    if sys.platform != "linux":
        return SvmguiError(f"Qt cannot start ({error}).")
    return SvmguiError(
        f"Qt cannot start ({error}). On Debian or Ubuntu run: sudo apt-get install {PACKAGES}"
    )
