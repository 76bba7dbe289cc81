"""A user's own fonts, HDRIs, backgrounds and gauge."""

import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from dialforge.art.canvas import polar
from dialforge.art.face.artwork import face_artwork
from dialforge.art.scene.backdrops import paint_backdrop
from dialforge.common.errors import InputError
from dialforge.engines.traced.exposure import to_srgb
from dialforge.spec.face import Font
from dialforge.spec.resources import font_file
from support.helpers import load, sampler

OBLIQUE = np.array([[210, 30, 330], [25, -240, 300], [0.1, -0.06, 1]])
HEAD_ON = np.array([[200, 0, 200], [0, -200, 200], [0, 0, 1.0]])


def test_folders_of_fonts_hdris_and_backgrounds_take_the_bundled_ones_place(tmp_path):
    (tmp_path / "deep").mkdir()
    shutil.copy(font_file(Font("cinzel", 400)).path, tmp_path / "deep/Mine.TTF")
    cv2.imwrite(str(tmp_path / "glow.hdr"), np.ones((8, 16, 3), np.float32))
    Image.new("CMYK", (90, 50), (0, 255, 255, 0)).save(tmp_path / "red.JPG")
    (tmp_path / "._red.JPG").write_text("left by a Mac")
    draw = sampler(
        "clock_clean", fonts=tmp_path, hdris=tmp_path, backgrounds={"folder": tmp_path, "licence": "CC0-1.0"}
    )
    spec = draw.spec(0)
    assert spec.style.face.font.family.startswith("own-") and font_file(spec.style.face.font).name == "Cinzel"
    assert spec.appearance.light.hdri.startswith("own-")
    assert paint_backdrop(spec.appearance.backdrop, (32, 20))[..., :3].mean(axis=(0, 1)) == pytest.approx(
        (1, 0, 0), abs=0.02
    )
    assert str(tmp_path) not in str(draw.recipe.settings())

    half = sampler("clock_clean", backgrounds={"folder": tmp_path, "share": 0.5}, plates__frames_per_plate=1)
    assert 25 < sum(bool(half.spec(index).appearance.backdrop) for index in range(100)) < 75


def test_a_bad_folder_is_named(tmp_path):
    for key, message in (("fonts", "no file of these kinds"), ("backgrounds", "no file of these kinds")):
        with pytest.raises(InputError, match=message):
            load("clock_clean", **{key: tmp_path})
    with pytest.raises(InputError, match="is not a folder"):
        load("clock_clean", hdris=tmp_path / "nothing")
    Image.effect_noise((64, 64), 50).save(tmp_path / "cut.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "cut.jpg").read_bytes()[:900])
    with pytest.raises(InputError, match=r"cut\.jpg: the image is damaged"):
        load("clock_clean", backgrounds=tmp_path)


def photographed(folder, value, numerals, **scale):
    """A gauge drawn at an angle, in uneven light, and the recipe block that a user would write for it."""
    choice = {"min": 0, "max": 60, "unit": "psi", "step": 2, "label_step": 10}
    style = sampler("gauge_clean", families="pressure", scale=choice).spec(0).style
    face = replace(style.face, ground=(0.8, 0.8, 0.75), ink=(0.01,) * 3, radius=0.9, bands=(), screws=())
    style = replace(style, face=face, scale=replace(style.scale, **scale))

    def at(radius, angle):
        x, y, w = OBLIQUE @ [*polar(radius, angle), 1]
        return [x / w, y / w]

    picture = face_artwork(style).paint(OBLIQUE, (640, 600))[..., :3] / np.float32(255)
    inside = cv2.fillPoly(np.zeros((600, 640), np.uint8), [np.int32([at(1, angle) for angle in range(360)])], 1)
    picture[inside == 0] = 0.05
    angle = style.scale.angle(value)
    needle = [at(0.86, angle), at(0.26, angle + 172), at(0.26, angle + 188)]
    cv2.fillPoly(picture, [np.int32(np.round(np.subtract(needle, 0.5)))], (0.5, 0.01, 0.01))
    picture *= np.linspace(1, 0.55, 640)[:, None]
    Image.fromarray(np.uint8(255 * to_srgb(picture))).save(folder / "gauge.png")
    marks = [{"value": one, "at": np.round(at(0.9, style.scale.angle(one))).tolist()} for one in numerals]
    return style, {"file": folder / "gauge.png", "unit": "psi", "pivot": at(0, 0), "tip": needle[0], "marks": marks}


UNEVEN = tuple(zip(range(0, 61, 10), (0, 0.1, 0.24, 0.42, 0.62, 0.82, 1), strict=True))


@pytest.mark.parametrize(
    ("numerals", "scale"),
    [
        ((0, 20, 40, 60), {}),
        ((0, 20, 40, 60), {"start_deg": 135, "sweep_deg": -270}),
        (range(0, 61, 10), {"knots": UNEVEN}),
    ],
)
def test_a_photographed_gauge_is_rectified_and_loses_its_needle(tmp_path, numerals, scale):
    truth, block = photographed(tmp_path, 24, numerals, **scale)
    draw = sampler("gauge_combined", photo=block, states=[44])
    spec = draw.spec(0)
    own, needle = spec.style.scale, spec.style.pointers[0]
    assert (spec.answer, own.step, own.unit, set(draw.recipe.families)) == ("44", 2, "psi", {"pressure"})
    assert [one.angle_deg for one in own.ticks()] == pytest.approx([one.angle_deg for one in truth.ticks()], abs=1)
    assert spec.style.face.radius == pytest.approx(0.9, abs=0.03) and needle.length == pytest.approx(0.86, abs=0.03)
    assert needle.material.color[0] > 10 * needle.material.color[1] and needle.tail == pytest.approx(0.26, abs=0.04)

    face = face_artwork(spec.style).paint(HEAD_ON, (400, 400))[..., :3].astype(float)
    assert (face[..., 0] - face[..., 1]).max() < 25

    def level(value):
        x, y = polar(spec.style.face.radius - 0.03, own.angle(value))
        return face[round(199.5 - 200 * y), round(199.5 + 200 * x)].mean()

    # The mark that the needle hid is back, and the light is even.
    assert level(24) < 0.6 * level(25) and level(5) == pytest.approx(level(55), rel=0.08)


def test_wrong_points_in_a_photograph_are_named(tmp_path):
    _, block = photographed(tmp_path, 24, (0, 20, 40, 60))
    first, second, third, last = block["marks"]
    for change, message in (
        ({"marks": [first, last]}, "three or more"),
        ({"marks": [first, second | {"value": 50}, third, last]}, "one way round"),
        ({"marks": [first, second | {"value": 10}, third, last]}, "marks"),
        ({"tip": [330, 480]}, "no needle shows"),
        ({"pivot": [3300, 300]}, "lies outside gauge.png, which is 640 by 600"),
        ({"file": tmp_path / "other.png"}, "not an ordinary file"),
    ):
        with pytest.raises(InputError, match=message):
            load("gauge_clean", photo=block | change)
    with pytest.raises(InputError, match="instrument: gauge"):
        load("clock_clean", photo=block)
