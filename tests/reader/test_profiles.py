import re
from pathlib import Path

import pytest
import yaml
from PIL import Image

from dialforge import InputError, Reader
from dialforge.reader.captures import Capture
from dialforge.reader.full_reader import FullReader
from dialforge.reader.networks.weights import find_full_reader
from dialforge.reader.profiles.profile import load_profile
from dialforge.reader.profiles.writing import write_profile
from dialforge.reader.request import Request
from dialforge.reader.sight import Networks
from support.helpers import dialforge

ROUND = {"centre": [50, 50], "marks": [[50, 10, 0], [90, 50, 2.5]]}


def saved(folder, *instruments, size=(448, 448)):
    (folder / "site.yaml").write_text(yaml.safe_dump({"size": list(size), "instruments": list(instruments)}))
    return folder / "site.yaml"


@pytest.mark.parametrize(
    "family", ["station", "process", "liquid_thermometer", "compass", "stopwatch", "altimeter", "water_meter"]
)
def test_a_written_profile_follows_a_camera_that_has_moved(family, pictures, labels, tmp_path):
    picture = Image.open(pictures / f"{family}.jpg")
    results = FullReader(Networks(find_full_reader(None))).read_capture(Capture(Path("a.jpg"), picture), Request())
    write_profile(tmp_path / "site.yaml", picture, results)
    moved = picture.rotate(7, Image.Resampling.BICUBIC, translate=(14, -9)).resize((600, 600))
    (reading,) = Reader(profile=tmp_path / "site.yaml").read(moved)
    label = labels[family]
    assert reading.value == pytest.approx(label["value"], abs=1.5 * label["within"])
    assert (reading.unit, reading.name) == (label["unit"], f"{results[0].finding.rule}_1")


def test_the_command_writes_a_profile_and_logs_by_its_names(panel, tmp_path):
    panel.save(tmp_path / "first.jpg", quality=95)
    dialforge("read", "first.jpg", "--write-profile", "site.yaml", cwd=tmp_path)
    profile = tmp_path / "site.yaml"
    profile.write_text(profile.read_text().replace("gauge_1", "=boiler"))
    assert "exists" in dialforge("read", "first.jpg", "--write-profile", "site.yaml", status=2, cwd=tmp_path).stderr
    lines = dialforge("read", "first.jpg", "--profile", profile, "--csv", "log.csv", cwd=tmp_path).stdout.splitlines()
    assert lines[0] == "clock_1: 02:21" and re.fullmatch(r"=boiler: 0\.6[345] MPa", lines[1])
    rows = (tmp_path / "log.csv").read_text().splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == ["clock_1", "'=boiler", "gauge_2"]


def test_a_camera_that_is_not_where_it_was_is_not_trusted(pictures, tmp_path):
    dialforge("read", pictures / "process.jpg", "--write-profile", tmp_path / "site.yaml")
    reader = Reader(profile=tmp_path / "site.yaml")
    (turned,) = reader.read(Image.open(pictures / "process.jpg").rotate(45, Image.Resampling.BICUBIC))
    assert turned.status == "unreadable" and "write a new profile" in turned.detail
    (other,) = reader.read(pictures / "tachometer.jpg", min_confidence=0)
    assert other.status != "ok" or (other.confidence <= 0.4 and "does not look like" in other.detail)
    assert [(one.name, one.status) for one in reader.read(b"broken")] == [("gauge_1", "error")]


def test_a_box_holds_only_what_its_rule_names(pictures, tmp_path):
    profile = saved(tmp_path, {"name": "north", "rule": "compass", "box": [20, 20, 420, 430]})
    assert Reader(profile=profile).read(pictures / "process.jpg")[0].status == "no_dial"


def test_a_box_with_a_range_and_an_instrument_that_is_gone(pictures, tmp_path):
    boxed = {"name": "boxed", "box": [20, 20, 420, 430], "min": 0, "max": 100, "unit": "%"}
    reader = Reader(profile=saved(tmp_path, boxed, {"name": "gone", "dials": [ROUND]}))
    assert reader.read(pictures / "process.jpg")[0].value == pytest.approx(74.4, abs=2)
    assert [one.status for one in reader.read(Image.new("RGB", (448, 448), "grey"))] == ["no_dial", "unreadable"]
    assert "another shape" in reader.read(Image.new("RGB", (448, 300)))[0].detail
    with pytest.raises(InputError, match="Leave out"):
        reader.read(pictures / "process.jpg", unit="bar")


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({}, "either 'dials' or a 'box'"),
        ({"dails": [ROUND]}, "Did you mean 'dials'"),
        ({"dials": [{"centre": [5, 5], "marks": [[1, 1, 0], [9, 9, 0]]}]}, "two 'marks' or more"),
        ({"dials": [ROUND, ROUND]}, "one dial"),
        ({"dials": [ROUND], "rule": "register"}, "needs a 'turn'"),
        ({"dials": [ROUND | {"turn": 10}, ROUND | {"turn": 1000}], "rule": "register"}, "not ten times"),
        ({"dials": [ROUND | {"turn": 2}]}, "less than that turn"),
        ({"dials": [{"marks": [[0, 0, 0], [0, 5, 8], [0, 9, 4]]}]}, "(0, 8, 4) do not lie in the order"),
        ({"dials": [ROUND | {"marks": [[10, 90, 0], [10, 10, 2], [90, 10, 40], [90, 90, 6]]}]}, "in the order"),
        ({"dials": [ROUND | {"marks": [[50, 10, 0], [90, 50, 2, 5]]}]}, "a point before any decimals"),
        ({"box": [0, 0, 9, 9], "min": 5}, "below its 'max'"),
    ],
)
def test_a_faulty_profile_is_refused_with_its_key(keys, complaint, tmp_path):
    with pytest.raises(InputError, match=f"site.yaml: instruments.0.*{re.escape(complaint)}"):
        load_profile(saved(tmp_path, {"name": "one"} | keys))


def test_the_manuals_profile_loads(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/reference/profiles.md").read_text()
    (tmp_path / "site.yaml").write_text(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    assert [one.name for one in load_profile(tmp_path / "site.yaml").instruments] == ["boiler", "water", "return"]
