#!/usr/bin/env bash
# Runs the set-up script and the tests with Windows's Python and wheels, under Wine 8, and then
# the main job in a real window. Any arguments go to pytest. It needs micromamba, and Debian's
# wine, wine64, binutils-mingw-w64-x86-64, rsync, xvfb and xauth.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=${TMPDIR:-/tmp}/svmgui-check-windows  # kept for the next run
copy="$scratch/my 副本"                       # users' paths have spaces, and any letters
export LC_ALL=C.UTF-8 WINEPREFIX=$scratch/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b' PIP_CONSTRAINT=constraints.txt
unset QT_QPA_PLATFORM PYTHONPATH

# All but the first command makes up for what Wine lacks and Windows has.
install_python() {
    micromamba create --quiet --yes --prefix "$scratch/python" --platform win-64 \
        --channel conda-forge python=3.12
    wine winecfg -v win10
    wineserver --wait
    rm "$scratch/python/DLLs/_wmi.pyd"
    rm -r "$WINEPREFIX/drive_c/windows/system32/WindowsPowerShell"  # a stub that runs nothing
    sed -i 's/hasattr(_winapi, "CopyFile2")/False/' "$scratch/python/Lib/shutil.py"
    # Rust's random numbers come from this library.
    echo 'EXPORTS ProcessPrng=advapi32.SystemFunction036' >"$scratch/random.def"
    x86_64-w64-mingw32-as /dev/null -o "$scratch/nothing.o"
    x86_64-w64-mingw32-ld --shared --entry 0 "$scratch/nothing.o" "$scratch/random.def" \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    # Qt must not ask for the desktop's colours.
    cat >"$scratch/python/Lib/sitecustomize.py" <<'END'
import sys

def on_event(name, details):
    if name == "import" and details[0] == "PySide6.QtWidgets":
        from PySide6 import QtGui
        QtGui.QGuiApplication.setDesktopSettingsAware(False)

sys.addaudithook(on_event)
END
}

# Under Wine, Python's standard streams have to be pipes.
piped() { true | "$@" 2>&1 | cat; }

mkdir -p "$copy"
[ -e "$scratch/python/Lib/sitecustomize.py" ] || install_python
# Windows comes with a Chinese font of this name.
cp "$(fc-match --format '%{file}' :lang=zh-cn)" "$WINEPREFIX/drive_c/windows/Fonts/msyh.ttc"
rsync --archive --delete --exclude '.*' --exclude __pycache__ "$checkout/" "$copy"
cd "$copy"
echo 'PySide6-Essentials==6.8.3' >constraints.txt  # later ones need Windows's ICU library

# Wine crashes at any error in a run of ONNX Runtime.
piped wine "$scratch/python/python.exe" scripts/run.py test \
    -k 'not (onnx and (not_finite or gap_is_refused or no_logarithm or as_many_rows or no_place))' "$@"
wineserver --wait  # the next one is to have a display
QT_QPA_PLATFORM=windows piped xvfb-run --auto-servernum --server-args '-screen 0 1400x900x24' \
    wine .venv/Scripts/python.exe -m pytest -q tests/gui/test_main_job.py -k three_classes
