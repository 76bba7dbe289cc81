import json
from pathlib import Path

import pytest
from PIL import Image

from dialforge import Reader

PICTURES = Path(__file__).with_name("pictures")


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def pictures():
    return PICTURES


@pytest.fixture(scope="session")
def labels():
    return json.loads((PICTURES / "labels.json").read_bytes())


@pytest.fixture(scope="session")
def panel():
    """A large pressure gauge between a smaller clock and a smaller thermometer."""
    picture = Image.new("RGB", (1100, 520), (150, 145, 140))
    picture.paste(Image.open(PICTURES / "process.jpg"), (326, 36))
    picture.paste(Image.open(PICTURES / "station.jpg").resize((240, 240)), (40, 140))
    picture.paste(Image.open(PICTURES / "garden_thermometer.jpg").resize((310, 310)), (782, 100))
    return picture
