import io
import json
import shutil
from dataclasses import replace

import pytest
from PIL import Image

import dialforge
from dialforge.config import yaml_text
from dialforge.config.catalog.catalog import bundled_folder
from dialforge.factory.hardware import find_gpus
from dialforge.spec.face import Font
from dialforge.spec.resources import font_file
from support.helpers import rows_of


def load_yaml(name):
    return yaml_text.parse_mapping((bundled_folder("scenes") / name).read_text(), name)


def test_a_clock_at_10_08_with_40_degrees_of_yaw():
    spec = dialforge.clock_spec("10:08", yaw_deg=40, size=128)
    assert (spec.answer, spec.appearance.pose.yaw_deg) == ("10:08", 40)
    image = dialforge.render(spec)
    assert (image.size, image.mode) == ((128, 128), "RGB")
    assert dialforge.render(spec).tobytes() == image.tobytes() != dialforge.render(replace(spec, state=0)).tobytes()
    with pytest.warns(dialforge.UnreadableWarning, match="darkness"):
        dialforge.render(dialforge.clock_spec("10:08", yaw_deg=40, size=128, exposure_ev=-6, noise=1))


def test_a_gauge_gets_a_scale_that_shows_its_value():
    spec = dialforge.gauge_spec(-0.35, -1, 1.5, "bar")
    assert (float(spec.answer), spec.style.scale.unit) == (-0.35, "bar")
    with pytest.raises(dialforge.InputError, match="not a reading of this gauge"):
        dialforge.render(replace(spec, state=1.6))


def test_a_needle_may_rest_between_the_marks():
    spec = dialforge.gauge_spec(4.63, 0, 10, "bar", size=128)
    assert spec.state == 4.63 and float(spec.answer) == spec.style.scale.nearest_reading(4.63) != 4.63
    on_a_step = replace(spec, state=float(spec.answer))
    assert dialforge.render(spec).tobytes() != dialforge.render(on_a_step).tobytes()


def test_specs_of_your_own_families_render(tmp_path):
    font = shutil.copy(font_file(Font("jost", 400)).path, tmp_path)
    families = load_yaml("families/pressure.yaml")["families"] | load_yaml("families/wall.yaml")["families"]
    own = {f"my_{name}": family for name, family in families.items()}
    for family in own.values():
        family["face"]["fonts"] = "mine"
    (tmp_path / "own.yaml").write_text(json.dumps({"families": own, "fonts": {"mine": {"file": font}}}))
    gauge = dialforge.gauge_spec(4.63, 0, 10, "bar", family="my_pressure", scenes=tmp_path, size=128)
    clock = dialforge.clock_spec("10:08", family="my_wall", scenes=[str(tmp_path)], size=128)
    assert (gauge.style.family, clock.style.family) == ("my_pressure", "my_wall")
    for spec in (gauge, clock):
        assert spec.style.face.font.family.startswith("own-")
        assert dialforge.render(dialforge.Spec.from_json(spec.to_json())).size == (128, 128)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dialforge.clock_spec("10:08", yaw=40), "Did you mean 'yaw_deg'"),
        (lambda: dialforge.clock_spec("25:00"), "not a time"),
        (lambda: dialforge.gauge_spec(11, 0, 10, "V"), "from 0 to 10"),
        (lambda: dialforge.gauge_spec(1, 0, 10, "V", scenes="nowhere"), "nowhere does not exist"),
        (lambda: dialforge.iterate("clock_clean", kind="tripel"), "Did you mean 'triplet'"),
        (lambda: dialforge.read("nowhere"), "does not exist"),
    ],
)
def test_bad_arguments_name_the_cause(call, message):
    with pytest.raises(dialforge.InputError, match=message):
        call()


def test_a_process_that_has_rendered_can_spawn_others_that_load_blender():
    dialforge.render(dialforge.clock_spec("10:08", yaw_deg=40, size=128), engine="cycles")
    assert isinstance(find_gpus("cycles"), list)


def test_iterating_a_recipe_gives_the_rows_that_would_be_written(gauges):
    made = list(dialforge.iterate("gauge_combined", count=9, size=128, plates={"limit": 6}))
    assert len(made) == 9
    for row, stored, raw in zip(made, dialforge.read(gauges, "train"), rows_of(gauges), strict=False):
        expected = Image.open(io.BytesIO(raw["image"]["bytes"])).tobytes()
        assert row.pop("image").tobytes() == stored.pop("image").tobytes() == expected
        assert row == stored


def test_reading_pairs_and_chosen_columns(triplets):
    assert next(dialforge.read(triplets))["negative_image"].size == (128, 128)
    assert set(next(dialforge.read(triplets, columns=["id", "margin"]))) == {"id", "margin"}
    with pytest.raises(dialforge.InputError, match="Did you mean 'margin'"):
        next(dialforge.read(triplets, columns=["margins"]))
    with pytest.raises(dialforge.InputError, match="no split 'test'"):
        dialforge.read(triplets, "test")
