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
