"""The compact reader, and `dialforge read`."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from dialforge import Reader
from dialforge.common.errors import InputError
from dialforge.common.plane import project
from dialforge.instruments import clock
from dialforge.models.compact import views
from dialforge.models.compact.inference import likeliest_share, likeliest_time
from dialforge.models.compact.networks import BINS, HEADS
from dialforge.reader.request import parse_box
from dialforge.training.data.reader_views import reader_example, true_angles
from support.helpers import dialforge, rows_of, video
from support.training_runs import logged, train

pytestmark = pytest.mark.slow


def around(angle, spread=2.5):
    gaps = (np.arange(BINS) * 360 / BINS - angle + 180) % 360 - 180
    chances = np.exp(-((gaps / spread) ** 2) / 2) + 1e-9
    return chances / chances.sum()


def test_true_directions_give_the_label_however_the_view_is_turned(flat_clocks, gauges):
    for position, row in enumerate(rows_of(flat_clocks) + rows_of(gauges)):
        heads = dict(zip(HEADS, map(around, np.nan_to_num(true_angles(row)[0]) + 7 * position), strict=True))
        if row["instrument"] == "clock":
            time, confidence = likeliest_time(heads["hour"], heads["minute"], heads["twelve"])
            assert time == row["value"]
        else:
            share, confidence = likeliest_share(heads["needle"], heads["first"], heads["last"])
            assert share == pytest.approx(
                (row["value"] - row["scale_min"]) / (row["scale_max"] - row["scale_min"]), abs=0.01
            )
        assert confidence > 0.95
    assert likeliest_time(*[around(0, 1e6)] * 3)[1] == pytest.approx(5 / 720)
    assert likeliest_share(around(90), around(0), around(0))[0] == pytest.approx(0.25, abs=0.01)


def test_training_views_keep_their_labels(flat_clocks):
    misses = []
    for position, row in enumerate(rows_of(flat_clocks)):
        # A bright spot on the minute hand, on a black picture.
        spot = project(
            np.reshape(row["homography"], (3, 3)), 0.7 * views.directions(np.array(clock.minute_angle(row["value"])))
        )
        levels = np.exp(-((np.indices((96, 96))[::-1].transpose(1, 2, 0) + 0.5 - spot) ** 2).sum(axis=2) / 8)
        Image.fromarray((255 * levels).astype(np.uint8)).save(buffer := io.BytesIO(), "PNG")
        view = reader_example(row | {"image": {"bytes": buffer.getvalue()}}, position, 0)

        def brightest(pixels):
            contrast = np.abs(pixels.mean(axis=2) - np.median(pixels))
            return np.argwhere(contrast > 0.9 * contrast.max())

        seen = np.exp(2j * np.pi * brightest(view["strips"])[:, 1] / views.SPOKES).mean()
        misses.append(abs(np.angle(seen / np.exp(1j * np.radians(view["angles"][1])), deg=True)))
        wanted = project(
            views.homography_of(view["places"]), 0.7 * views.directions(np.array(clock.minute_angle(row["value"])))
        )
        if np.abs(wanted).max() < 0.9:
            assert (brightest(view["crops"]).mean(axis=0)[::-1] + 0.5) / 48 - 1 == pytest.approx(wanted, abs=0.05)
    # The label is a direction from the true pivot, which the view misses on purpose.
    assert np.median(misses) < 3.5 and max(misses) < 15


@pytest.fixture(scope="module")
def run(trunk, flat_clocks, gauges, tmp_path_factory):
    keys = {"reader__trunk": trunk, "reader__channels": [8] * 3, "steps": 40, "eval_data": str(flat_clocks)}
    keys |= {"held_out__test_rows": 8, "held_out__limit": 4, "held_out__validation_rows": 4, "held_out__probe_rows": 0}
    out = tmp_path_factory.mktemp("reader") / "run"
    outcome = train("reader", None, [flat_clocks, gauges], out, recipe="reader", **keys)
    assert outcome.results["reader"]["metrics"]["clock"]["overall"]["unparsed"] == 0
    return out


def test_the_reader_learns(run):
    losses = logged(run, "reader", "train/loss")
    assert len(losses) == 40 and np.isfinite(losses).all() and np.mean(losses[-10:]) < np.mean(losses[:10])


@pytest.fixture
def photograph(flat_clocks):
    return Image.open(io.BytesIO(rows_of(flat_clocks)[0]["image"]["bytes"]))


def test_read_prints_a_line_for_each_image_without_blender(run, photograph, tmp_path):
    photograph.save(tmp_path / "a.png")
    (exif := Image.Exif())[0x0112] = 6
    photograph.rotate(90).save(tmp_path / "turned.png", exif=exif)
    Image.new("RGB", (50, 50), "white").save(tmp_path / "blank.jpg")
    (tmp_path / "text.jpg").write_text("no picture")
    for library in ("bpy", "skia"):
        (tmp_path / f"{library}.py").write_text("raise ImportError('not installed')")
    names = ["a.png", "turned.png", "blank.jpg", "text.jpg", "missing.jpg"]
    flags = ["--model", run, "--min", -1, "--max", 3, "--unit", "bar", "--json"]
    result = dialforge("read", *names, *flags, status=2, cwd=tmp_path)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["image"], line["status"]) for line in lines] == list(
        zip(names, ["ok", "ok", "no_dial", "error", "error"], strict=True)
    )
    assert lines[0] | {"image": "turned.png"} == lines[1] and lines[0]["unit"] == "bar"
    assert -1 <= lines[0]["value"] <= 3 and 0 < lines[0]["confidence"] < 1 and lines[2]["value"] is None
    assert "2 of 5 images" in result.stderr and "missing.jpg: there is no such file" in result.stderr


def test_read_logs_a_folder_with_a_video(run, photograph, tmp_path):
    (tmp_path / "site").mkdir()
    photograph.save(tmp_path / "site/a.png")
    video(tmp_path / "site/b.avi", [np.asarray(photograph)] * 12)
    flags = ["--model", run, "--instrument=clock", "--every=0.5", "--csv=log.csv"]
    lines = dialforge("read", "site", *flags, cwd=tmp_path).stdout.splitlines()
    names, times = zip(*(line.split(": ") for line in lines), strict=True)
    assert names == ("site/a.png", "site/b.avi at 0 s", "site/b.avi at 0.5 s", "site/b.avi at 1 s")
    rows = [line.split(",") for line in (tmp_path / "log.csv").read_text().splitlines()[1:]]
    assert [(row[0], row[2]) for row in rows] == list(zip(("", "0.0", "0.5", "1.0"), times, strict=True))


def test_a_box_and_a_least_confidence(run, photograph):
    reader = Reader(run)
    scene = Image.new("RGB", (300, 200))
    scene.paste(photograph.resize((98, 98)), (100, 50))
    crop, box = scene.crop((100, 50, 198, 148)), (114, 64, 184, 134)
    (alone,), (boxed,) = reader.read(crop), reader.read(scene, box=box)
    assert alone._replace(box=box) == boxed
    assert alone.answer == clock.format_time(alone.value)
    (unsure,) = reader.read(crop, min_confidence=0.99)
    assert (unsure.status, unsure.value, unsure.confidence) == ("unreadable", None, alone.confidence)
    assert "98 by 98" in reader.read(crop, box=box)[0].detail

    for keywords, message in (
        ({"instrument": "gauge"}, "Give --min and --max"),
        ({"min": 5, "max": 5}, "below --max"),
        ({"min": 0, "max": float("nan")}, "below --max"),
        ({"min": 0}, "together"),
    ):
        with pytest.raises(InputError, match=message):
            reader.read(crop, **keywords)
    for text in ("1,2,3", "5,5,1,9", "a,b,c,d", "0,0,inf,4"):
        with pytest.raises(InputError, match="--box"):
            parse_box(text)
