import os
import re
import shutil
import signal

import pytest
from filelock import FileLock
from hypothesis import settings

from support.helpers import FLAT, FLAT_SWEEP, LONG, SMALL, dialforge
from support.isolated import keep_to_loopback

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")
SLOWEST_FIRST = [
    f"test_{name}.py"
    for name in (
        *("cluster", "distribution", "training", "labels", "runs"),
        *("losses", "plates", "faults", "object_storage", "models"),
    )
]
SLOW_FILE = re.compile(r"^pytestmark = .*\bpytest\.mark\.slow\b", re.MULTILINE)
SLOW_FIXTURES = {"gauges", "clocks", "triplets", "swaps", "gauge_sweep", "unbroken", "trunk", "browser"}


def pytest_configure(config):
    keep_to_loopback()
    # The hub's client reads these as it is imported, which is while the tests are collected.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["HF_HUB_OFFLINE"] = "1"
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # A shell's background job ignores SIGINT, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Cycles spins on every core that it may use, so each test process keeps to cores of its own.
    if (worker := getattr(config, "workerinput", None)) and hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[int(worker["workerid"][2:]) :: worker["workercount"]] or cores)


def pytest_ignore_collect(collection_path, config):
    """Keep the quick tests from importing a file that is slow throughout, which may need PyTorch."""
    if config.option.markexpr == "not slow" and collection_path.match("test_*.py"):
        return True if SLOW_FILE.search(collection_path.read_text(encoding="utf-8")) else None
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the users of slow fixtures, and start the longest files first so that the processes finish together."""
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    places = {name: place for place, name in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """A folder of this session that all of its processes see."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session", autouse=True)
def plate_cache(shared):
    """Never the user's."""
    os.environ["DIALFORGE_CACHE"] = str(shared / "cache")
    return shared / "cache"


def made_once(folder, *command):
    """By whichever process asks first. Copy the dataset before changing it."""
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            dialforge(*command, "--out", folder)
    return folder


@pytest.fixture(scope="session")
def gauges(shared):
    """Several shards, from one worker."""
    return made_once(shared / "gauges", "render", *SMALL, "--workers", 1)


@pytest.fixture(scope="session")
def masked_gauges(shared, gauges):
    """The same rows, with masks."""
    return made_once(shared / "masked_gauges", "render", *SMALL, "--workers", 1, "--set", "labels=[masks]")


@pytest.fixture(scope="session")
def clocks(shared):
    return made_once(shared / "clocks", "render", *SMALL, "--recipe", "clock_combined", "--size", "160x128")


@pytest.fixture(scope="session")
def triplets(shared):
    return made_once(shared / "triplets", "pairs", "--kind=triplet", "--count=40", "--size=128", "--set=plates.limit=6")


@pytest.fixture(scope="session")
def swaps(shared, clocks):
    return made_once(shared / "swaps", "pairs", "--kind=swap", *SMALL[2:], "--size=160x128", "--count=120")


@pytest.fixture(scope="session")
def flat_clocks(shared):
    """For tests that need many labelled pictures and no Blender."""
    return made_once(shared / "flat", "render", *FLAT, "--count=60")


@pytest.fixture(scope="session")
def gauge_sweep(shared):
    """Four dials on one plate, some of whose rows cannot be read."""
    varied = ["--vary=blur=0,1", "--vary=occlusion=0,0.1,0.9", "--set=plates.limit=1", "--set=cycles.samples=2"]
    small = ["--recipe=gauge_clean", "--count=4", "--size=128", "--device=cpu", "--workers=1"]
    return made_once(shared / "gauge_sweep", "sweep", *small, *varied)


@pytest.fixture(scope="session")
def flat_sweep(shared):
    """Its shards end in the middle of a series."""
    return made_once(shared / "flat_sweep", "sweep", *FLAT_SWEEP, "--count=20", "--set=shard_rows=20")


@pytest.fixture(scope="session")
def unbroken(shared):
    return made_once(shared / "unbroken", "render", *LONG)


@pytest.fixture(scope="session")
def flat_triplets(shared):
    return made_once(shared / "flat_triplets", "pairs", "--kind=triplet", *FLAT, "--count=24")


@pytest.fixture(scope="session")
def varied_triplets(shared):
    """Every task that clocks have, in every language."""
    varied = ["--set=questions=varied", "--set=languages=[en,de,zh]", "--count=40", "--workers=1"]
    return made_once(shared / "varied_triplets", "pairs", "--kind=triplet", *FLAT, *varied)


@pytest.fixture(scope="session")
def flat_swaps(shared):
    return made_once(shared / "flat_swaps", "pairs", "--kind=swap", *FLAT, "--count=24")


@pytest.fixture(scope="session")
def trunk(tmp_path_factory):
    """A ResNet-18 with random weights, which timm loads as it does one from the hub."""
    import timm

    folder = tmp_path_factory.mktemp("trunk")
    timm.models.save_for_hf(timm.create_model("resnet18"), folder, safe_serialization=True)
    return f"local-dir:{folder}"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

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
