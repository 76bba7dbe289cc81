import grimp
import pytest

from dialforge.common.errors import DialforgeError
from dialforge.engines.plates.baking_code import PACKAGE_ROOT, baking_files

BAKERS = ("bake", "place_bake")
# Baking imports these for a type or a check, and nothing in them reaches a stored plate.
WITHOUT_EFFECT_ON_PLATES = {
    "dialforge.art.coats",
    "dialforge.art.patch",
    "dialforge.engines.geometry.coverage",
    "dialforge.engines.geometry.movement",
    "dialforge.engines.plates.cache",
    "dialforge.engines.plates.shadows",
    "dialforge.engines.system",
}


def test_a_listed_file_that_has_moved_is_an_error():
    with pytest.raises(DialforgeError, match=r"lists art/gone\.py, which does not exist"):
        baking_files(("art/textures.py", "art/gone.py"))


def test_the_plate_key_covers_all_the_drawing_code_that_baking_imports():
    graph = grimp.build_graph("dialforge", cache_dir=None)
    imported = set().union(*(graph.find_upstream_modules(f"dialforge.engines.blender.{name}") for name in BAKERS))
    drawing = {module for module in imported if module.startswith(("dialforge.art.", "dialforge.engines."))}
    parts = (path.relative_to(PACKAGE_ROOT).with_suffix("").parts for path in baking_files())
    hashed = {".".join(("dialforge", *names)).removesuffix(".__init__") for names in parts}
    assert drawing - hashed <= WITHOUT_EFFECT_ON_PLATES
