import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dialforge import InputError, Reader
from dialforge.reader.networks.outputs import NETWORKS
from dialforge.reader.networks.weights import find_full_reader
from support.helpers import dialforge, video

FAMILIES = sorted(path.stem for path in Path(__file__).with_name("pictures").glob("*.jpg"))


@pytest.mark.parametrize("family", FAMILIES)
def test_each_kind_is_read_with_nothing_told(family, reader, pictures, labels):
    label = labels[family]
    reading = next(one for one in reader.read(pictures / f"{family}.jpg") if one.unit == label["unit"])
    assert (reading.status, reading.value) == ("ok", pytest.approx(label["value"], abs=label["within"]))


def test_a_unit_chooses_a_scale_or_converts(reader, pictures):
    assert reader.read(pictures / "garden_thermometer.jpg", unit="°F")[0].value == pytest.approx(-52.8, abs=3)
    assert reader.read(pictures / "weather_station.jpg", unit="%")[0].value == pytest.approx(58, abs=4)
    (converted,) = reader.read(pictures / "process.jpg", unit="psi")
    assert (converted.value, converted.scale_max) == pytest.approx((93.4, 130.5), abs=2)
    (refused,) = reader.read(pictures / "process.jpg", unit="V")
    assert (refused.status, refused.detail) == ("unreadable", "it shows MPa, which cannot be given in V")


def test_a_unit_that_is_only_assumed_is_said_to_be(reader, pictures):
    assert reader.read(pictures / "process.jpg", unit="bar")[0].detail is None
    without_unit = Image.open(pictures / "process.jpg")
    without_unit.paste((200, 195, 182), (198, 260, 254, 288))
    (reading,) = reader.read(without_unit, unit="bar")
    assert reading.status == "ok" and "taken to be in bar" in reading.detail


def test_a_range_only_labels_the_ends(reader, pictures):
    (reading,) = reader.read(pictures / "process.jpg", min=100, max=200, unit="furlong")
    assert (reading.value, reading.unit) == (pytest.approx(174.4, abs=2), "furlong")


def test_a_turned_clock_is_read_by_its_numerals(reader, pictures):
    assert reader.read(Image.open(pictures / "station.jpg").rotate(50), instrument="clock")[0].answer == "02:21"


def test_a_panel(reader, panel):
    gauge, *others = reader.read(panel)
    assert gauge.unit == "MPa" and {one.instrument for one in others} == {"clock", "gauge"}
    assert gauge.box[0] < 560 < gauge.box[2]
    assert [one.answer for one in reader.read(panel, instrument="clock")] == ["02:21"]
    assert [one.instrument for one in reader.read(panel, box=(60, 160, 260, 360))] == ["clock"]
    assert reader.read(panel, min_confidence=1)[0][1:3] == ("unreadable", None)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (480, 640, 3)])
@pytest.mark.parametrize("brightest", [1, 20, 256])
def test_noise_and_blanks_get_no_reading(shape, brightest, reader):
    noise = np.random.default_rng(0).integers(brightest, size=shape, dtype=np.uint8)
    assert [one.status for one in reader.read(noise, min=0, max=1000, unit="psi")] in (["no_dial"], ["unreadable"])


def test_what_python_may_give(reader, pictures):
    path = pictures / "process.jpg"
    given = (path, str(path), path.read_bytes(), Image.open(path), np.asarray(Image.open(path).convert("RGBA")))
    assert len({reader.read(one)[0].value for one in given}) == 1
    assert reader.read(b"no picture")[0].status == reader.read(pictures / "none.jpg")[0].status == "error"
    assert reader.read(Image.open(io.BytesIO(path.read_bytes()[:3000])))[0].status == "error"
    with pytest.raises(InputError, match="uint8"):
        reader.read(np.zeros((9, 9, 3)))
    with pytest.raises(InputError, match="no instrument 'sundial'"):
        reader.read(path, instrument="sundial")


def test_the_command_goes_on_past_a_damaged_file(panel, pictures, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/a.jpg").write_bytes(b"broken")
    panel.save(tmp_path / "site/b.png")
    video(tmp_path / "site/c.avi", [np.asarray(Image.open(pictures / "station.jpg"))] * 12)
    result = dialforge("read", "site", "--all", "--json", "--draw", "site/drawn", status=2, cwd=tmp_path)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["status"] for line in lines] == ["error"] + ["ok"] * 5
    assert [(line["time_s"], line["answer"]) for line in lines[-2:]] == [(0, "02:21"), (1, "02:21")]
    drawn = sorted(path.name for path in (tmp_path / "site/drawn").iterdir())
    assert drawn == ["b.jpg", "c_00000.000s.jpg", "c_00001.000s.jpg"]


def test_reading_needs_only_the_light_install_and_sends_nothing(pictures, tmp_path):
    script = (
        "import sys\n"
        "sys.modules.update(dict.fromkeys('torch bpy ray numba pyarrow skia scipy openai bs4 rich'.split()))\n"
        "from dialforge.cli.main import main; main()"
    )
    arguments = [
        "read",
        pictures / "station.jpg",
        "--draw",
        tmp_path / "drawn",
        "--write-profile",
        tmp_path / "drawn/p.yaml",
    ]
    environment = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, env=environment)
    assert result.stdout == "clock_1: 02:21\n" and re.fullmatch(r"Wrote \S+ and \S+\n", result.stderr)
    # ONNX Runtime's telemetry would have left an identifier and a queue here.
    assert [path.name for path in tmp_path.iterdir()] == ["drawn"]


def test_a_damaged_reader_is_named(tmp_path):
    (tmp_path / "config.json").write_bytes((find_full_reader(None) / "config.json").read_bytes())
    for name in NETWORKS:
        (tmp_path / f"{name}.onnx").write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"finder\.onnx is damaged"):
        Reader(tmp_path)
