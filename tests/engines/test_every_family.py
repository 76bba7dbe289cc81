"""Every family goes through Blender and comes out as a readable row."""

import numpy as np
import pytest

from dialforge.config.catalog.catalog import load_catalog
from dialforge.dataset.dataset_reader import decode_images
from dialforge.engines.registry import EngineOptions, open_engine
from dialforge.factory.rows.row_source import RowSource
from support.helpers import load

pytestmark = pytest.mark.slow
FAMILIES = load_catalog().sections.families


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_renders(family):
    # A small plate leaves the housing soft, and the face sharp.
    size = 448 if FAMILIES[family].layouts else 160
    keys = {"families": family, "size": size, "plates__limit": 1, "cycles__samples": 1}
    source = RowSource(*load(f"{FAMILIES[family].instrument}_clean", **keys))
    (row,) = source.render_rows([0], open_engine("plates", EngineOptions(plate_detail=120 / size)))
    assert (row["family"], row["status"], row["readable"]) == (family, "ok", True)
    assert row["objects"][0]["dials"] and np.asarray(decode_images(row)["image"]).std() > 10
