import os

import pytest
from hypothesis import settings

from helpers import SMALL, dialforge

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def plate_cache(tmp_path_factory):
    """One cache for the whole session, and never the user's."""
    folder = tmp_path_factory.mktemp("cache")
    os.environ["DIALFORGE_CACHE"] = str(folder)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["HF_HUB_OFFLINE"] = "1"
    return folder


@pytest.fixture(scope="session")
def gauges(tmp_path_factory, plate_cache):
    """A small dataset of several shards, from one worker and an empty cache. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("gauges") / "set"
    result = dialforge("render", *SMALL, "--workers", 1, "--out", folder)
    assert "0 baked" not in result.stdout
    return folder


@pytest.fixture(scope="session")
def clocks(tmp_path_factory, plate_cache):
    folder = tmp_path_factory.mktemp("clocks") / "set"
    dialforge("render", *SMALL, "--recipe", "clock_combined", "--size", "160x128", "--out", folder)
    return folder


@pytest.fixture(scope="session")
def triplets(tmp_path_factory, plate_cache):
    """Written with no --out, as the bare command does."""
    folder = tmp_path_factory.mktemp("triplets")
    dialforge("pairs", "--kind", "triplet", "--count", 40, "--size", 128, "--set", "plates.limit=6", cwd=folder)
    return folder / "out/clock_combined_triplet"


@pytest.fixture(scope="session")
def swaps(tmp_path_factory, clocks):
    folder = tmp_path_factory.mktemp("swaps") / "set"
    result = dialforge("pairs", "--kind", "swap", *SMALL[2:], "--size", "160x128", "--count", 120, "--out", folder)
    assert "dropped" in result.stdout
    return folder
