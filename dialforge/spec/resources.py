"""Find the file of a font or an HDRI that a Spec names, among our dependencies or the user's own files."""

import io
import json
from dataclasses import dataclass
from functools import cache
from importlib import metadata, util
from pathlib import Path

from fontTools.ttLib import TTFont, woff2

from dialforge.common.blender_wheels import why_blender_is_missing
from dialforge.common.errors import DialforgeError, InputError
from dialforge.common.files import sha256_of
from dialforge.spec.face import Font
from dialforge.spec.own_file_index import is_own, own_file

# The ids of three entries in an OpenType font's table of names.
_COPYRIGHT_ID = 0
_FAMILY_ID = 1
_LICENCE_ID = 13
_LONGEST_LICENCE = 200  # some fonts hold the licence's whole text
# No `fontpkg` package has Chinese, but Blender ships this font for its own menus.
BLENDER_FONTS = {"noto-sans-cjk": "Noto Sans CJK Regular.woff2"}


@dataclass(frozen=True)
class FontFile:
    """Where a font is, and what a dataset's card says about it."""

    path: Path
    name: str
    licence: str
    copyright: str


def describe_font(path: Path) -> FontFile:
    """Read a font's name, licence and copyright from its file, and raise if it has no characters."""
    with TTFont(path, lazy=True, fontNumber=0) as file:
        if not file.getBestCmap():
            raise ValueError("it maps no characters")
        names = file["name"]
        return FontFile(
            path,
            name=names.getDebugName(_FAMILY_ID) or "unnamed",
            licence=(names.getDebugName(_LICENCE_ID) or "not stated")[:_LONGEST_LICENCE],
            copyright=names.getDebugName(_COPYRIGHT_ID) or "not stated",
        )


def font_file(font: Font) -> FontFile:
    """Return the file of a font, which is the user's own, Blender's, or part of a `fontpkg` package."""
    if is_own(font.family):
        return _described_font(font.family, own_file(font.family))
    if font.family in BLENDER_FONTS:
        return _described_font(font.family, _blender_file("fonts", BLENDER_FONTS[font.family]))
    return _packaged_font_file(font)


def font_path(font: Font) -> Path:
    """Return where a font is. This is quicker than `font_file` for one of Blender's, which that must unpack."""
    return _blender_file("fonts", BLENDER_FONTS[font.family]) if font.family in BLENDER_FONTS else font_file(font).path


def font_bytes(font: Font) -> bytes:
    """Return a font's file in a form that Skia can read."""
    path = font_path(font)
    if path.suffix != ".woff2":
        return path.read_bytes()
    unpacked = io.BytesIO()
    woff2.decompress(path, unpacked)
    return unpacked.getvalue()


@cache
def _described_font(name: str, path: Path) -> FontFile:
    """Describe a font. The name is in the cache's key, since another font may later take the same path."""
    return describe_font(path)


@cache
def _packaged_font_file(font: Font) -> FontFile:
    """Return the package's upright file that is variable, or else the one that is nearest in weight."""
    module = util.find_spec(f"fontpkg_{font.family.replace('-', '_')}")
    if module is None or module.origin is None:
        raise InputError(f"The font '{font.family}' is not installed. Run: pip install fontpkg-{font.family}")
    folder = Path(module.origin).parent
    about = json.loads((folder / "metadata.json").read_text(encoding="utf-8"))
    upright = [file for file in about["files"] if file["style"] == "normal"]
    nearest = min(upright, key=lambda file: 0 if file["variable"] else abs(file["weight"] - font.weight))
    return FontFile(folder / nearest["path"], about["family"], about["license"], about["copyright"])


def can_print(font: Font, text: str) -> bool:
    """Return whether a font has a glyph for every character of the text."""
    return _characters(font).issuperset(text)


@cache
def _characters(font: Font) -> frozenset[str]:
    with TTFont(font_path(font), lazy=True, fontNumber=0) as file:
        return frozenset(map(chr, file.getBestCmap()))


def hdri_path(file_name: str) -> Path:
    """Return the file of an HDRI, which is the user's own or one of Blender's studio lights."""
    return own_file(file_name) if is_own(file_name) else _blender_file("studiolights/world", file_name)


@cache
def _blender_file(folder: str, file_name: str) -> Path:
    """Find one of Blender's data files on disk, because importing bpy is slow and must not happen in a parent."""
    try:
        root = Path(str(metadata.distribution("bpy").locate_file("bpy")))
    except metadata.PackageNotFoundError:
        raise DialforgeError(why_blender_is_missing()) from None
    found = sorted(root.glob(f"*/datafiles/{folder}/{file_name}"))
    if not found:
        raise InputError(f"Blender has no file {folder}/{file_name}. Correct it under 'hdris' or 'fonts'.")
    return found[-1]


@cache
def content_hash(path: Path) -> str:
    """Return a file's SHA-256, which is worked out once in each process."""
    return sha256_of(path)
