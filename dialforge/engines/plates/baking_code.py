"""Hash the code that bakes plates, so that a change to it retires the cached plates by itself."""

from functools import cache
from pathlib import Path

from dialforge.common.errors import DialforgeError
from dialforge.common.files import short_hash
from dialforge.common.packages import version_of

PACKAGE_ROOT = Path(__file__).parents[2]
# A test checks that this list has every module of `art` and `engines` that baking imports.
BAKING_CODE = (
    "art/canvas.py",
    "art/colors.py",
    "art/decals.py",
    "art/lettering.py",
    "art/outlines.py",
    "art/scene/prints.py",
    "art/textures.py",
    "engines/blender/*.py",
    "engines/geometry/camera.py",
    "engines/geometry/depth_map.py",
    "engines/geometry/mesh.py",
    "engines/geometry/props.py",
    "engines/geometry/relief.py",
    "engines/geometry/solids.py",
    "engines/light.py",
    "engines/plates/plate.py",
    "engines/plates/separation.py",
    "engines/scenes/layer_light.py",
    "engines/scenes/place_plate.py",
)
_BAKING_LIBRARIES = ("bpy", "numpy", "opencv-python-headless")


def baking_files(patterns: tuple[str, ...] = BAKING_CODE) -> list[Path]:
    """Return the source files that the patterns name, and raise if one of them names none."""
    files = []
    for pattern in patterns:
        found = sorted(PACKAGE_ROOT.glob(pattern))
        if not found:
            raise DialforgeError(f"BAKING_CODE in {__name__} lists {pattern}, which does not exist. Correct the list.")
        files += found
    return files


@cache
def baking_code_hash() -> str:
    """Return a hash of the baking code and of the versions of the libraries that it uses."""
    sources = [path.read_text(encoding="utf-8") for path in baking_files()]
    versions = [str(version_of(name)) for name in _BAKING_LIBRARIES]
    return short_hash(*sources, *versions)
