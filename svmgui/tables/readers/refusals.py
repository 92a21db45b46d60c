"""Files that cannot be read: those that are damaged, and those of a kind that is no table."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import ZipFile

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import check_size, stored_kind
from svmgui.runtime.language import later, refused, tr

TOO_LARGE_UNPACKED = later("The unpacked file is larger than the limit of {limit} MB.")
_AS_CSV = later("Save the table as CSV.")
_UNPACK = later("Unpack it first.")
_FROM_R = later("Save the table with write.csv.")
_UNPACK_OR_R = later("Unpack it, or use R's write.csv.")
_AS_MAT = later("Save it with the option -v7.")
_DOWNLOAD = later("Download the raw data file.")
_FORMATS = (
    (rb"PAR1[\x00-\x1f]", later("a Parquet file"), _AS_CSV),
    (rb"ARROW1\0|FEA1\0", later("an Arrow or Feather file"), _AS_CSV),
    (rb"RD[XAB][23]\n|X\n\0\0\0", later("an R data file (.rda or .rds)"), _FROM_R),
    (rb"MATLAB 7\.3 MAT", later("a MATLAB 7.3 file (HDF5)"), _AS_MAT),
    (rb"\x89HDF\r\n", later("an HDF5 file"), _AS_CSV),
    (rb"Octave-1-[LB]", later("an Octave binary file"), _AS_MAT),
    (
        rb"# Created by Octave(?s:.*?\n# name: ){2}",
        later("an Octave file of several variables"),
        _AS_MAT,
    ),
    (rb"\x80[\x02-\x05]|\([dl]p[01]\n", later("a Python pickle, which could run code"), _AS_CSV),
    (rb"SQLite format 3\0", later("an SQLite database"), _AS_CSV),
    (rb"\$FL[23]@", later("an SPSS file"), _AS_CSV),
    (rb"<stata_dta>", later("a Stata file"), _AS_CSV),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}", later("a SAS file"), _AS_CSV),
    # R compresses its files in any of these three ways.
    (rb"\x1f\x8b", later("a gzip file, or R's .rda or .rds"), _UNPACK_OR_R),
    (rb"BZh\d1AY", later("a bzip2 file, or R's .rda or .rds"), _UNPACK_OR_R),
    (rb"\xfd7zXZ", later("an xz file, or R's .rda or .rds"), _UNPACK_OR_R),
    (rb"\x28\xb5\x2f\xfd", later("a Zstandard file"), _UNPACK),
    (rb"7z\xbc\xaf", later("a 7z archive"), _UNPACK),
    (rb"Rar!\x1a", later("a RAR archive"), _UNPACK),
    (rb"(?s:.{257})ustar(\x0000|  \0)", later("a tar archive"), _UNPACK),
    (rb"%PDF-\d", later("a PDF document"), _AS_CSV),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", later("a picture"), _AS_CSV),
    (rb"(?i)\s*<(!doctype html|html)", later("a web page (HTML)"), _DOWNLOAD),
    (rb"version https://git-lfs", later("a Git LFS pointer"), _DOWNLOAD),
)


def refuse_foreign(data: bytes) -> None:
    """Refuse a known kind of file that is no table, naming the kind and a way forward."""
    match stored_kind(data):
        case "model":
            raise refused("This is an svmgui model, not a table.")
        case "project":
            raise refused("This is an svmgui project, not a table.")
    for start, name, remedy in _FORMATS:
        if re.match(start, data):
            raise refused(
                "svmgui does not read {format}. {remedy}", format=tr(name), remedy=tr(remedy)
            )


def opened_zip(data: bytes) -> ZipFile:
    """Open a zip archive, unless its unpacked content would be too large."""
    archive = ZipFile(io.BytesIO(data))
    check_size(sum(entry.file_size for entry in archive.infolist()), TOO_LARGE_UNPACKED)
    return archive


@contextmanager
def refusing_damage(refusal: str) -> Iterator[None]:
    """Turn whatever goes wrong inside into `refusal`, which is a marked text with a {cause}."""
    try:
        yield
    except (SvmguiError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        cause = " ".join(str(error).split())[:100].rstrip(".") or type(error).__name__
        raise refused(refusal, cause=cause) from error
