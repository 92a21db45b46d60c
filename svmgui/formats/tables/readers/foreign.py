"""Files that are known by their first bytes, and are no tables that we read."""

import re

from svmgui.formats.stored import stored_kind
from svmgui.runtime.errors import SvmguiError

_AS_CSV = "Save the table as CSV."
_UNPACK = "Unpack it first."
_FROM_R = "Save the table with write.csv."
_AS_MAT = "Save it with the option -v7."
_DOWNLOAD = "Download the raw data file."
_FORMATS = (
    (rb"PAR1[\x00-\x1f]", "a Parquet file", _AS_CSV),
    (rb"ARROW1\0|FEA1\0", "an Arrow or Feather file", _AS_CSV),
    (rb"RD[XAB][23]\n|X\n\0\0\0", "an R data file (.rda or .rds)", _FROM_R),
    (rb"MATLAB 7\.3 MAT", "a MATLAB 7.3 file (HDF5)", _AS_MAT),
    (rb"\x89HDF\r\n", "an HDF5 file", _AS_CSV),
    (rb"Octave-1-[LB]", "an Octave binary file", _AS_MAT),
    (rb"# Created by Octave(?s:.*?\n# name: ){2}", "an Octave file of several variables", _AS_MAT),
    (rb"\x80[\x02-\x05]|\([dl]p[01]\n", "a Python pickle, which could run code", _AS_CSV),
    (rb"SQLite format 3\0", "an SQLite database", _AS_CSV),
    (rb"\$FL[23]@", "an SPSS file", _AS_CSV),
    (rb"<stata_dta>", "a Stata file", _AS_CSV),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}", "a SAS file", _AS_CSV),
    # R compresses its files in any of these three ways.
    (rb"\x1f\x8b", "a gzip file, or R's .rda or .rds", "Unpack it, or use R's write.csv."),
    (rb"BZh\d1AY", "a bzip2 file, or R's .rda or .rds", "Unpack it, or use R's write.csv."),
    (rb"\xfd7zXZ", "an xz file, or R's .rda or .rds", "Unpack it, or use R's write.csv."),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard file", _UNPACK),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb"(?s:.{257})ustar(\x0000|  \0)", "a tar archive", _UNPACK),
    (rb"%PDF-\d", "a PDF document", _AS_CSV),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", _AS_CSV),
    (rb"(?i)\s*<(!doctype html|html)", "a web page (HTML)", _DOWNLOAD),
    (rb"version https://git-lfs", "a Git LFS pointer", _DOWNLOAD),
)


def refuse_foreign(data: bytes) -> None:
    """Raise, with the format's name and a way forward, if this is such a file."""
    if kind := stored_kind(data):
        raise SvmguiError(f"This is an svmgui {kind}, not a table.")
    for start, name, remedy in _FORMATS:
        if re.match(start, data):
            raise SvmguiError(f"svmgui does not read {name}. {remedy}")
