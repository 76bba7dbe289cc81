"""Find photographs by the names that labels give them, and store each upright and in RGB."""

import io
import os
import unicodedata
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from dialforge.dataset.importing.entries import BadRow

MAX_PIXELS, MAX_BYTES = 80_000_000, 200_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF")
_SUFFIXES = ("jpg", "jpeg", "png", "webp", "tif", "tiff", "bmp", "gif", "avif")
_ORIENTATION = 0x0112
_Parts = tuple[str, ...]


def _parts(name: str) -> _Parts:
    return tuple(
        part for part in unicodedata.normalize("NFC", name).replace("\\", "/").split("/") if part not in ("", ".")
    )


def _folded(parts: _Parts) -> _Parts:
    return tuple(unicodedata.normalize("NFKC", part).casefold() for part in parts)


class PhotoFolder:
    """Only files under the folder are ever read, whatever a label names."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_name: dict[str, list[tuple[_Parts, Path]]] = defaultdict(list)
        visited = set()
        for root, folders, names in os.walk(folder, followlinks=True):
            visited.add(os.path.realpath(root))
            folders[:] = sorted(n for n in folders if n[0] != "." and os.path.realpath(Path(root, n)) not in visited)
            for path in (Path(root, name) for name in names):
                parts = _parts(path.relative_to(folder).as_posix())
                self._by_name[_folded(parts)[-1]].append((parts, path))

    def find(self, name: str) -> Path:
        """The exact path, else one in another letter case, else the one file whose path ends as the name does."""
        wanted = _parts(name) or ("",)
        folded = _folded(wanted)
        files = self._by_name.get(folded[-1]) or [
            file for suffix in _SUFFIXES for file in self._by_name.get(f"{folded[-1]}.{suffix}", ())
        ]

        def shared(parts: _Parts) -> int:
            depth = min(len(parts), len(folded))
            return depth if _folded(parts)[-depth:-1] == folded[-depth:-1] else 0

        deepest = max((shared(parts) for parts, _ in files), default=0)
        # "b/1.jpg" is not "1.jpg", unless "b" is this folder or the path is another machine's.
        is_rooted = name.startswith(("/", "\\")) or name[1:2] == ":"
        is_ours = (
            deepest == len(folded) or is_rooted or folded[-deepest - 1] in _folded(self._folder.resolve().parts[-1:])
        )
        for found in (
            [path for parts, path in files if parts == wanted],
            [path for parts, path in files if _folded(parts) == folded],
            [path for parts, path in files if deepest and is_ours and shared(parts) == deepest],
        ):
            if len(found) > 1:
                choices = ", ".join(sorted(path.relative_to(self._folder).as_posix() for path in found)[:3])
                raise BadRow(f"the name fits several files ({choices})")
            if found:
                return found[0]
        raise BadRow(f"the file is missing from {self._folder}")


def read_photo(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise BadRow("it is not an ordinary file")
        if path.stat().st_size > MAX_BYTES:
            raise BadRow(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise BadRow(f"the file cannot be read: {error.strerror}") from None


class Stored(NamedTuple):
    content: bytes
    suffix: str
    size: tuple[int, int]


def decode(content: bytes) -> tuple[Image.Image, str, bool]:
    """The picture upright and in RGB, the file's format, and whether the file was already so."""
    too_large = f"the image is larger than the limit of {MAX_PIXELS // 10**6} megapixels"
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image.load()
        is_upright = image.getexif().get(_ORIENTATION, 1) == 1
        # Byte 24 of a PNG is its bit depth.
        is_common = image.format == "JPEG" or (image.format == "PNG" and content[24] == 8)
        is_plain = is_common and is_upright and image.mode == "RGB" and not image.has_transparency_data
        return image if is_plain else _rgb(ImageOps.exif_transpose(image)), str(image.format), is_plain
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise BadRow(too_large) from None
    except UnidentifiedImageError:
        is_heic = content[4:8] == b"ftyp"
        advice = "save HEIC photographs as JPEG first" if is_heic else f"these can: {', '.join(_FORMATS)}"
        raise BadRow(f"the file is not an image that can be read; {advice}") from None
    except Exception as error:
        # Pillow's decoders raise errors of every kind.
        raise BadRow(f"the image is damaged ({error})") from None


def to_stored(content: bytes, max_side: int | None) -> Stored:
    """A JPEG or PNG that needs no change keeps its bytes."""
    picture, kind, is_plain = decode(content)
    suffix = "jpg" if kind in ("JPEG", "MPO", "WEBP", "AVIF") else "png"
    if max_side and max(picture.size) > max_side:
        picture = _rgb(picture) if is_plain else picture
        picture.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
    elif is_plain:
        return Stored(content, suffix, picture.size)
    picture.info.clear()
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG" if suffix == "jpg" else "PNG", quality=95, subsampling=0)
    return Stored(buffer.getvalue(), suffix, picture.size)


def _rgb(image: Image.Image) -> Image.Image:
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        # Pillow would clip these at 255. Sensors fill 8 to 16 bits, and floats run to 1.
        levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
        top = next((top for top in (1, 255, 1023, 4095, 16383, 65535) if levels.max() <= top), levels.max())
        image = Image.fromarray(np.rint(levels * (255 / top)).astype(np.uint8))
    if image.mode in ("CMYK", "RGB") and (profile := image.info.get("icc_profile")):
        with suppress(ImageCms.PyCMSError, OSError):
            image = (
                ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB")
                or image
            )
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
