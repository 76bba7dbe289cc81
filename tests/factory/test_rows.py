import io
import json

import numpy as np
import pytest
from PIL import Image

from dialforge.spec.spec import Spec
from support import measure
from support.helpers import engine, rows_of

pytestmark = pytest.mark.slow

COLUMNS = """id image width height prompt status instrument family engine split condition value answer unit scale_min
scale_max scale_step interval pointers ticks homography distortion bbox appearance view_severity illum_severity
state_id style_id appearance_id plate_id group_id rationale spec extra view_bucket illum_bucket hidden readable
numerals task language steps_request decline_request rule quantity period count_step objects mask"""


@pytest.fixture(params=["clocks", "gauges"])
def folder(request):
    return request.getfixturevalue(request.param)


def test_every_column_is_filled_and_they_agree(folder):
    rows = rows_of(folder)
    assert len({row["id"] for row in rows}) == len({row["style_id"] for row in rows}) == len(rows) == 48
    for row in rows:
        assert list(row) == COLUMNS.split()
        is_clock = row["instrument"] == "clock"
        empty = {key for key, value in row.items() if value is None}
        assert empty == {"distortion", "quantity", "period", "count_step", "mask", *(["unit"] if is_clock else [])}
        picture = Image.open(io.BytesIO(row["image"]["bytes"]))
        assert (picture.size, picture.mode, picture.format) == ((row["width"], row["height"]), "RGB", "JPEG")

        values, angles = zip(*((tick["value"], tick["angle_deg"]) for tick in row["ticks"]), strict=True)
        assert (values[0], values[-1]) == (row["scale_min"], row["scale_max"]) and (np.diff(values) > 0).all()
        assert np.interp(row["pointers"][0]["angle_deg"], angles, values) == pytest.approx(row["value"], abs=1e-6)
        assert all(pointer["visibility"] >= 0.75 for pointer in row["pointers"] if pointer["role"] != "second")
        assert row["rationale"].endswith(f"Answer: {row['answer']}")
        assert is_clock or (row["unit"] in row["prompt"] and row["interval"][0] <= row["value"] <= row["interval"][1])
        assert 0 <= row["view_severity"] <= 1 and 0 <= row["illum_severity"] <= 1

        points = np.array([tick["point"] for tick in row["ticks"]] + [pointer["tip"] for pointer in row["pointers"]])
        assert (points > row["bbox"][:2]).all() and (points < row["bbox"][2:]).all()


def test_the_recorded_pose_is_the_one_that_the_homography_shows(folder):
    for row in rows_of(folder):
        look, step = row["appearance"], 1e-4
        middle, right, up = measure.to_pixels(row, [(0, 0), (step, 0), (0, step)])
        depth = np.reshape(row["homography"], (3, 3))[2]
        # The side that the camera stands on is the nearer one.
        assert np.sign(depth[0]) == -np.sign(look["yaw_deg"]) and np.sign(depth[1]) == -np.sign(look["pitch_deg"])
        assert np.degrees(np.arctan2(*((up - middle) * (1, -1)))) == pytest.approx(look["roll_deg"], abs=0.01)
        assert np.cross(right - middle, up - middle) < 0 and not look["mirrored"]


def test_the_spec_column_renders_the_row_again(folder):
    for row in rows_of(folder)[:6]:
        spec = Spec.from_json(row["spec"])
        assert engine(row["engine"]).render(spec).encode() == row["image"]["bytes"]


def test_hugging_face_gives_pil_images(folder, tmp_path):
    import datasets

    loaded = datasets.load_dataset(str(folder), cache_dir=tmp_path)
    assert list(loaded) == ["train"] and len(loaded["train"]) == 48
    assert isinstance(loaded["train"][0]["image"], Image.Image)
    assert list(loaded["train"]["id"]) == [row["id"] for row in rows_of(folder)]


def test_the_folder_describes_itself(folder):
    rows, manifest = rows_of(folder), json.loads((folder / "manifest.json").read_text())
    assert {path.name for path in folder.glob("[!.]*")} == {"data", "README.md", "manifest.json", "preview.jpg"}
    assert (manifest["format_version"], manifest["complete"], len(manifest["shards"])) == (1, True, 8)
    assert manifest["distinct_plates"] == len({row["plate_id"] for row in rows}) <= 6
    assert {"scenes/families/wall.yaml", "assets/pointers.yaml", "hdris/city.exr"} <= set(manifest["content_hashes"])
    card = (folder / "README.md").read_text().lower()
    for spec in (json.loads(row["spec"]) for row in rows):
        assert f"| {spec['style']['face']['font']['family'].replace('-', ' ')} |" in card
    assert "ofl-1.1" in card and "cc0-1.0" in card
