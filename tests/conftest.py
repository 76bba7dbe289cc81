import os
import shutil
import signal

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from dialforge.factory.jobs import Job
from dialforge.factory.run import run_job
from helpers import SMALL, dialforge, load

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")
SLOWEST_FIRST = ["test_runs.py", "test_labels.py", "test_plates.py", "test_models.py", "test_ctrlclock.py"]


def pytest_configure(config):
    # A shell's background job ignores SIGINT, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Cycles spins on every core that it may use, so each test process keeps to cores of its own.
    if (worker := getattr(config, "workerinput", None)) and hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[int(worker["workerid"][2:]) :: worker["workercount"]] or cores)


def pytest_collection_modifyitems(items):
    """So that the processes finish together."""
    places = {name: place for place, name in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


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


@pytest.fixture(scope="session")
def flat_clocks(tmp_path_factory):
    """For tests that need many labelled pictures and no Blender."""
    folder = tmp_path_factory.mktemp("flat") / "set"
    dialforge("render", "--recipe", "synclock", "--count", 60, "--size", 96, "--set", "condition=view", "--out", folder)
    return folder


def flat_pairs(tmp_path_factory, kind):
    folder = tmp_path_factory.mktemp(kind) / "set"
    recipe, catalog = load("synclock", count=24, size=96, condition="view")
    run_job(Job((recipe,), catalog, kind), folder, "cpu", 1)
    return folder


@pytest.fixture(scope="session")
def flat_triplets(tmp_path_factory):
    return flat_pairs(tmp_path_factory, "triplet")


@pytest.fixture(scope="session")
def flat_swaps(tmp_path_factory):
    return flat_pairs(tmp_path_factory, "swap")


@pytest.fixture(scope="session")
def trunk(tmp_path_factory):
    """A ResNet-18 with random weights, which timm loads as it does one from the hub."""
    import timm

    folder = tmp_path_factory.mktemp("trunk")
    timm.models.save_for_hf(timm.create_model("resnet18"), folder, safe_serialization=True)
    return f"local-dir:{folder}"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program and not os.environ.get("CI"):
        pytest.skip("install Chromium to run the browser tests")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def open_page(browser):
    """Any script error, console message or request fails the test."""
    page, problems = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_page(path):
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not problems
